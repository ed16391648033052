"""The members that the search may choose from."""

from benchmarks.blend.members import Member
from calboost.methods.method import Method


def _trees(**options: object) -> Member:
    gentle = {"variant": "gentle", "learner": "tree", "choose_rounds": True}
    return Member(Method.of(gentle | {"depth": 6, "shrinkage": 0.2, "rounds": 300} | options))


# A blend of four plain members, whose time the search may exceed by only so much.
YARDSTICK = {
    "calibrated_trees": Member(Method.of("calibrated_trees")),
    "shallow": _trees(depth=3, feature_share=0.3, shrinkage=0.07, rounds=600),
    "kernel": Member(Method.of({"basis": "kernel"})),
    "linear": Member(Method.of({"basis": "linear"})),
}

# A variation is listed after the plainer or quicker member that it varies.
CANDIDATES = YARDSTICK | {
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
