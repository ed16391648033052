"""What Snakemake's rules stand on.

`plan` gives the rules their datasets and settings. `python -m calboost.workflow` runs a module of
`steps` as one job.
"""

from calboost.workflow.layout import PROJECT

SNAKEFILE = PROJECT / "Snakefile"  # folders from `calboost init` import this, so it must stay
