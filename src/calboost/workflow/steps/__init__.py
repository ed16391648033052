"""A module per rule. Its `run` takes the job and the job's arguments, and returns what it wrote."""
