"""Internal. From counts to summaries, comparisons and verdicts: tables in, tables out."""
