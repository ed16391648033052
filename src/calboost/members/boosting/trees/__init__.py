"""The weak learner `tree`. Its kernels are compiled only when a tree is first asked for."""
