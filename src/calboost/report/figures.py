"""Every figure by its file name, as a function of the tables, the datasets and the methods."""

from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from calboost.report import diagrams
from calboost.report.balancing import balancing_figure
from calboost.report.curves import metric_figure, published_figure

Draw = Callable[[dict[str, pd.DataFrame], list[str], list[str]], Figure]

FIGURES: dict[str, Draw] = {
    "fig2_average_cost": lambda t, d, m: metric_figure(t["summary"], d, m, ["average_cost"]),
    "fig3_f_measure": lambda t, d, m: metric_figure(t["summary"], d, m, ["f_measure"]),
    "fig4_precision_recall": lambda t, d, m: metric_figure(
        t["summary"], d, m, ["precision", "recall"]
    ),
    "reliability": lambda t, d, m: diagrams.reliability_figure(t["reliability"], d, m),
    "critical_difference": lambda t, d, m: diagrams.critical_difference_figure(t["ranks"]),
    "published": lambda t, d, m: published_figure(t["agreement"], d),
    "sensitivity": lambda t, d, m: diagrams.sensitivity_figure(t["sensitivity"], d),
    "brier_curves": lambda t, d, m: diagrams.brier_curves_figure(t["brier_curves"], d, m),
    "brier_areas": lambda t, d, m: diagrams.brier_areas_figure(t["brier_areas"]),
    "class_balancing": lambda t, d, m: balancing_figure(
        t["class_balancing"], t["class_balancing_weights"]
    ),
}
