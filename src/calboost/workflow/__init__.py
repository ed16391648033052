"""Internal. What the rules run: the plan of jobs, where their files go, and when they rerun."""
