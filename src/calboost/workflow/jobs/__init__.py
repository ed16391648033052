"""A function for each rule, which takes the files that the rule names."""
