# The rules only declare. calboost.workflow plans their jobs, and runs them.

from calboost.workflow import hooks, resources
from calboost.workflow.rules import SHELL, Rules

RULES = Rules(workflow, config)


wildcard_constraints:
    batch=r"\w+",


onstart:
    hooks.start(RULES.plan)


onsuccess:
    hooks.succeed(RULES.plan)


onerror:
    hooks.fail(RULES.plan)
