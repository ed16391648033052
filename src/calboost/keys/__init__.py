"""The keys that say how to read and use a table, each defined once.

config.yaml, the keywords of `compare` and `decide`, the commands' flags and the manual's tables are
all made from these models. Nothing here imports NumPy, so `--help` is quick.
"""
