"""The page on one table, in Chromium, on a phone's screen and with no network."""

import re
import shutil
from datetime import date

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from calboost import compare

PHONE = {"width": 360, "height": 640}

RNG = np.random.RandomState(0)

X = RNG.randn(6000, 2).round(3)

TABLE = pd.DataFrame(X, columns=["a", "b"]).assign(amount=RNG.lognormal(4, 0.6, 6000).round(2))

TABLE["y"] = np.where(RNG.logistic(size=6000) < X @ [1.2, 0.6] - 1, "yes", "no")

ASSUMED = {"miss_cost": "amount", "action_cost": 10, "success_rate": 0.5}

NUMBERS = ["flagged", "tp", "fn", "fp", "total_cost"]


def compared(table=TABLE, **keys):
    return compare(table, "y", "yes", **{"methods": "calibrated", "repeats": 1} | keys)


@pytest.fixture(scope="module")
def browser():
    found = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
    if not any(found):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, found)))


@pytest.fixture(scope="module")
def priced(tmp_path_factory):
    """With a leak, an id, and costs that differ by row."""
    folder = tmp_path_factory.mktemp("priced")
    table = TABLE.assign(refund=TABLE["y"], id=[f"customer-{k}" for k in range(6000)])
    return compared(table, out=folder, **ASSUMED), folder


@pytest.fixture(scope="module")
def in_use(tmp_path_factory):
    """With one cost ratio, and today's decisions."""
    folder = tmp_path_factory.mktemp("in_use")
    table = TABLE.assign(today=1 * (TABLE["b"] > 0))
    return compared(table, out=folder, cost=3, scores="today"), folder


@pytest.fixture
def opened(browser):
    contexts = []
    faults = []

    def opened(made, scripts=True):
        contexts.append(
            browser.new_context(viewport=PHONE, java_script_enabled=scripts, offline=True)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto((made[1] / "results/report.html").as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def shown(page):
    cells = page.locator("#table-totals td").all_inner_texts()
    numbers = pd.to_numeric([text.replace(",", "") for text in cells], errors="coerce")
    return numbers.reshape(-1, len(NUMBERS))


def test_without_scripts_it_shows_the_answer_and_no_fields(opened, priced):
    page = opened(priced, scripts=False)
    np.testing.assert_allclose(shown(page), priced[0].tables["totals"][NUMBERS], atol=1)
    assert priced[0].answer.splitlines()[0] in page.inner_text(".answer")
    assert not page.is_visible("#ask")
    assert abs(date.fromisoformat(page.inner_text("time")) - date.today()).days <= 1


def test_the_first_screen_says_what_was_left_out_the_split_and_what_to_distrust(opened, priced):
    page = opened(priced)
    box = page.locator("#in-brief").bounding_box()
    assert box["y"] + box["height"] <= PHONE["height"]
    assert page.locator("#in-brief p").all_inner_texts() == [
        "Left out: 'refund' and 'id'.",
        "Split: at random.",
        "Distrust: it was not tested on later rows.",
    ]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize(
    ("fields", "keys"),
    [
        ({"action_cost": 8}, {"action_cost": 8}),
        ({"success_rate": 80, "alarm_cost": 6}, {"success_rate": 0.8, "alarm_cost": 6}),
        ({"miss_cost": 1.5}, {"miss_cost": "more", "drop": "more"}),
    ],
)
def test_other_figures_give_the_totals_of_a_comparison_at_those(opened, priced, fields, keys):
    page = opened(priced)
    before = shown(page)
    for name, value in fields.items():
        page.fill(f"[name={name}]", str(value))
    table = TABLE.assign(more=1.5 * TABLE["amount"]) if "drop" in keys else TABLE
    exact = compared(table, **ASSUMED | keys).tables["totals"]
    np.testing.assert_allclose(shown(page), exact[NUMBERS], rtol=0.01, atol=1e-6)
    saving = re.search(r"saves ([\d,]+) against", page.inner_text("output"))[1]
    assert float(saving.replace(",", "")) == pytest.approx(exact["saving"].iloc[-1], rel=0.01)

    page.click("[type=reset]")
    page.wait_for_function("!document.querySelector('output').value")
    np.testing.assert_array_equal(shown(page), before)


def test_a_capacity_gives_the_workloads_totals_and_never_saves_more(opened, priced):
    page = opened(priced)
    workload = priced[0].tables["workload"].set_index("limit")
    for limit in (500, 1000):
        page.fill("[name=capacity]", str(limit))
        _, on_all, rule, model = shown(page)
        assert np.isnan(on_all).all()
        np.testing.assert_allclose(model, workload.loc[limit, NUMBERS].astype(float), rtol=0.01)
        assert rule[-1] == pytest.approx(workload["featureless"][limit], rel=0.01)
    assert workload["saving"][500] < workload["saving"][1000] < workload["saving"].iloc[-1]
    assert f"{workload['saving'][500]:,.0f}" in page.inner_text("#table-workload")


def test_the_cut_is_where_predict_cuts(opened, in_use):
    page = opened(in_use)
    assert page.inner_text("#cut-value") == "25.0%"
    page.fill("[name=miss_cost]", "9")
    page.fill("[name=action_cost]", "1")
    assert page.inner_text("#cut-value") == "20.0%"
    decided = in_use[0].model.decide(TABLE.drop(columns="y"), miss_cost=9, action_cost=1)
    assert list(decided["decision"]) == list(decided["probability"] > 0.2)

    page.fill("[name=capacity]", "1000")
    limited = in_use[0].model.decide(TABLE.drop(columns="y"), miss_cost=9, action_cost=1, top=1000)
    least = limited["probability"][limited["decision"] == 1].min()
    assert float(page.inner_text("#cut-value")[:-1]) == pytest.approx(100 * least, abs=3)


def test_todays_decisions_stay_as_they_are_and_cannot_keep_to_a_limit(opened, in_use):
    page = opened(in_use)
    assert "The model in use is beaten" in page.inner_text(".answer")
    today = shown(page)[3]
    page.fill("[name=miss_cost]", "5")
    assert list(shown(page)[3]) == [*today[:4], 5 * today[2] + today[3]]
    page.fill("[name=capacity]", "100")
    assert np.isnan(shown(page)[3]).all()
    assert shown(page)[4, 0] == 100


@pytest.mark.parametrize(
    ("name", "value"), [("action_cost", "-1"), ("miss_cost", ""), ("success_rate", "130")]
)
def test_a_figure_that_cannot_be_leaves_no_number_standing(opened, priced, name, value):
    page = opened(priced)
    page.fill(f"[name={name}]", value)
    assert np.isnan(shown(page)).all()
    assert "must be 0 or more" in page.inner_text("output")


def test_printing_opens_the_closed_sections(opened, priced):
    page = opened(priced, scripts=False)
    closed = page.locator("details").first
    assert closed.bounding_box()["height"] < 60
    page.emulate_media(media="print")
    assert closed.bounding_box()["height"] > 60


def test_it_holds_no_cell_of_the_table(priced):
    result, folder = priced
    assert "customer-" not in (folder / "results/report.html").read_text()
    bins = result.tables["binned"]
    assert bins.groupby("option")["rows"].sum().to_numpy() == pytest.approx(6000, rel=1e-4)
    assert list(bins.dropna(axis=1, how="all"))[2:] == ["positive", "rows", "score", "miss"]
    assert bins["miss"].max() < TABLE["amount"].max()
    assert bins["miss"].isin(TABLE["amount"]).mean() < 0.25  # a mean may meet an amount by chance
