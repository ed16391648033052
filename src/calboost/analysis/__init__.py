"""Internal. From counts to summaries, comparisons and verdicts: tables in, tables out."""

LEVEL = 0.05  # of every significance test
