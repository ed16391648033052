# What the rules share. Each runs a module of calboost.workflow.steps on the files that it names.
#
# A job's `settings` are its part of the config, with digests of its code and data, in a file that
# is named after its content. So Snakemake sees a change to any of them as a new input.

import sys

from calboost.workflow import hooks, resources
from calboost.workflow.plan import plan_or_exit

PLAN = plan_or_exit(config)
FIT_NEEDS = resources.FitNeeds(PLAN.experiment)

RESULTS = PLAN.layout.results  # results/, or results/STUDY/
FIGURES = PLAN.layout.figures
STORE = PLAN.layout.store  # _store/ and _logs/, inside RESULTS
LOGS = PLAN.layout.logs


wildcard_constraints:
    dataset=r"[\w-]+",
    source=r"[0-9a-f]{16}",


onstart:
    hooks.start(PLAN.layout, PLAN.cautions)


onsuccess:
    hooks.succeed(PLAN.layout, PLAN.saves)


onerror:
    hooks.fail(PLAN.layout)
