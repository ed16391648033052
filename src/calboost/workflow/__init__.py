"""What Snakemake's rules stand on.

`plan` gives the rules their datasets and settings. `python -m calboost.workflow` runs one job,
which reads its files, calls the library's step, and writes what that returns.
"""

from calboost.support.files import PROJECT

SNAKEFILE = PROJECT / "Snakefile"  # folders from `calboost init` import this, so it must stay
INCLUDES_THE_SNAKEFILE = """\
# The workflow of whichever calboost is installed. Edit config.yaml, not this file.

from calboost.workflow import SNAKEFILE


include: SNAKEFILE


# An included file cannot set the default target.
rule everything:
    default_target: True
    input:
        rules.all.input,
"""
