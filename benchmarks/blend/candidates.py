"""The members that the search may choose from."""

from benchmarks.blend.members import Member
from calboost.methods.method import Method
from calboost.methods.table import REDEFINED


def _trees(**options: object) -> Member:
    gentle = {"variant": "gentle", "learner": "tree", "choose_rounds": True}
    return Member(Method.of(gentle | {"depth": 6, "shrinkage": 0.2, "rounds": 300} | options))


_EARLIER_MEMBERS = Method.of(REDEFINED["calibrated_blend"].was).members
_EARLIER_NAMES = "calibrated_trees", "shallow", "kernel", "linear"
EARLIER = dict(zip(_EARLIER_NAMES, map(Member, _EARLIER_MEMBERS), strict=True))

# A variation is listed after the plainer or quicker member that it varies.
CANDIDATES = EARLIER | {
    "greedy": _trees(category_penalty=0.5),
    "greedy, no penalty": _trees(),
    "greedy, double penalty": _trees(category_penalty=1),
    "greedy, depth 4": _trees(category_penalty=0.5, depth=4),
    "greedy, slow": _trees(category_penalty=0.5, shrinkage=0.1, rounds=400),
    "randomised": _trees(category_penalty=0.5, randomised=True, shrinkage=0.15),
    "randomised, some features": _trees(
        category_penalty=0.5, randomised=True, shrinkage=0.15, feature_share=0.4
    ),
}
