"""What Snakemake's rules stand on.

`plan` gives the rules their datasets and settings. `python -m calboost.workflow` runs one job,
which reads its files, calls the library's step, and writes what that returns.
"""

from calboost.support.files import PROJECT

SNAKEFILE = PROJECT / "Snakefile"  # folders from `calboost init` import this, so it must stay
