"""The check against a reference."""

import json

import numpy as np
import pandas as pd
import pytest

from calboost.config.model import ProtocolKeys
from calboost.evaluation.reference import Summary, check
from calboost.migrations.files import reference_source
from helpers.steps import InputError
from helpers.tables import ROOT, read_table


class TestCheck:
    reference = read_table(ROOT / "data/reference/paper/summary.csv")
    protocol = reference_source(
        json.loads((ROOT / "data/reference/paper/protocol.json").read_text())
    )

    def check(self, summary, reference=reference, **changes):
        now = Summary(summary, self.protocol | changes)
        then = Summary(reference, self.protocol)
        passed, lines = check(now, then, lambda keys: ProtocolKeys(**keys).model_dump())
        return passed, "\n".join(lines)

    def test_a_configured_subset_passes(self):
        part = self.reference.query("dataset == 'heart' and c == 5")
        heart = {"heart": self.protocol["datasets"]["heart"]}
        found = self.check(part, datasets=heart, costs=[5], metrics=["recall", "brier", "new"])
        assert found == (
            True,
            "no reference for these metrics: new\n"
            "All 5 rows match the reference. 0 used the allowance "
            "for a library's classifier.",
        )

    def test_a_later_format_is_refused(self):
        with pytest.raises(InputError, match="later calboost"):
            check(Summary(None, {}), Summary(None, {"format": 99}), dict)

    @pytest.mark.parametrize("column", ["mean", "ci_low", "ci_high", "n"])
    @pytest.mark.parametrize("change", [1e-6, np.nan])
    def test_a_changed_value_fails(self, column, change):
        summary = self.reference.astype({"n": float})
        summary.loc[0, column] += change
        passed, text = self.check(summary)
        assert not passed
        assert f"heart, adac2, c = 1, average_cost: {column}" in text

    def test_a_missing_row_fails(self):
        assert "missing from the results" in self.check(self.reference[1:])[1]
        assert "missing from the reference" in self.check(self.reference, self.reference[1:])[1]
        assert not self.check(self.reference[:0], self.reference[:0])[0]

    def test_a_users_own_has_no_reference(self):
        summary = pd.concat([self.reference, self.reference.assign(dataset="mine")])
        passed, text = self.check(summary, datasets=self.protocol["datasets"] | {"mine": ""})
        assert passed
        assert "no reference for these datasets: mine" in text

    def test_the_cause_is_named(self):
        summary = self.reference.assign(n=10)
        assert "`repeats` is 10" in self.check(summary, protocols={"base": {"repeats": 10}})[1]
        assert "the data of heart changed" in self.check(summary, datasets={"heart": "x"})[1]

    def test_a_run_in_which_nothing_was_compared_fails(self):
        passed, text = self.check(self.reference.assign(dataset="mine"), datasets={"mine": ""})
        assert not passed
        assert "Nothing was compared" in text

    def as_a_classifier(self, factor, options=(), own_code=(None, None), size=1.0):
        """The lines on results in which adac2, now a library's classifier, is off by a factor."""
        ends = ["mean", "ci_low", "ci_high"]
        then = self.reference.copy()
        then[ends] *= size
        now = then.copy()
        now.loc[now["method"] == "adac2", ends] *= factor
        method = {"name": "adac2", "estimator": "some.Model"}
        summaries = []
        for rows, entry, code in zip((now, then), (method | dict(options), method), own_code):
            changes = {"methods": self.protocol["methods"] | {"adac2": entry}}
            changes["own_code"] = {"adac2": code} if code else {}
            summaries.append(Summary(rows, self.protocol | changes))
        passed, lines = check(*summaries, dict)
        return passed, "\n".join(lines)

    def test_a_librarys_classifier_has_an_allowance_whose_use_is_counted(self):
        passed, text = self.as_a_classifier(1 + 1e-5)
        assert passed
        moved = self.reference.query("method == 'adac2' and mean > 0")
        assert f" {len(moved)} used the allowance" in text
        assert not self.as_a_classifier(1.001)[0]

    def test_a_small_mean_cannot_double(self):
        assert not self.as_a_classifier(2, size=1e-4)[0]

    @pytest.mark.parametrize(
        ("change", "cause"),
        [
            ({"options": {"params": {"C": 2}}}, "the options of adac2 changed"),
            ({"own_code": ("new", "old")}, "the code in the folder of adac2 changed"),
            ({"own_code": ("new", None)}, "0 used the allowance"),  # a reference that lacks it
        ],
    )
    def test_a_method_that_has_changed_has_no_allowance(self, change, cause):
        passed, text = self.as_a_classifier(1 + 1e-5, **change)
        assert not passed
        assert cause in text
        assert self.as_a_classifier(1, **change)[0]
