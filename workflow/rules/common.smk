# What the rules share. Each runs a function of calboost.workflow.jobs on the files that it names.
#
# A job's `settings` are its part of the config, with digests of its code and data, in a file that
# is named after its content. So Snakemake sees a change to any of them as a new input.

import sys

from calboost.support.garbage import collect_rarely

collect_rarely()  # before the slow imports

from calboost.workflow import resources
from calboost.workflow.plan import as_pattern, plan_for

PLAN = plan_for(config)
FIT_NEEDS = resources.FitNeeds(PLAN.experiment)

RESULTS = PLAN.folder.results  # results/, or results/STUDY/
FIGURES = PLAN.folder.figures
STORE = PLAN.folder.store  # _store/ and _logs/, inside RESULTS
LOGS = PLAN.folder.logs


wildcard_constraints:
    dataset=r"[\w-]+",
    source=r"[0-9a-f]{16}",


onstart:
    PLAN.start()


onsuccess:
    PLAN.end()


onerror:
    PLAN.end()
