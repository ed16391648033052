"""What is about a user's own table: its savings, the saved model, and deciding on new rows.

Nothing here imports scikit-learn or Snakemake, so that `calboost predict` starts quickly.
"""
