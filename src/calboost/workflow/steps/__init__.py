"""A module for each rule. Its `run` takes the files that the rule names."""
