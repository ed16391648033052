"""Internal. A model to keep: its record, its file, and applying it to new rows.

Nothing here imports scikit-learn or Snakemake, so that `calboost predict` starts quickly.
"""
