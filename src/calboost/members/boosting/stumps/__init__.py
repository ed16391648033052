"""The one-feature weak learners: `stump`, and `logistic`, which votes by a threshold too."""
