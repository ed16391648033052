"""python -m benchmarks [NAME ...] writes results/benchmarks/table.csv and plot.png."""

import sys

import pandas as pd

from benchmarks import (
    fits,
    gains,
    honesty,
    in_use,
    peers,
    pipeline,
    reading,
    scaling,
    traps,
    trees,
    waiting,
)
from benchmarks.blend.search import blend_search
from benchmarks.blend.trial import blend_trial
from benchmarks.common import ROOT, synthetic
from benchmarks.plot import plot
from calboost import CostBoostClassifier
from calboost.report.style import journal_style

BENCHMARKS = [
    *[fits.small, fits.exact, fits.binned],
    *[scaling.scaling, scaling.memory, pipeline.workflow, pipeline.large_table],
    *[reading.reading, reading.many_categories, honesty.coverage, honesty.noise],
    *[gains.gain_coverage, gains.gain_on_rare, gains.gain_on_noise, gains.gain_held_out],
    *[trees.trees, peers.held_back, peers.savings, waiting.waiting, waiting.waiting_long],
    *[in_use.strict, in_use.page_bins],
    *[traps.traps, traps.traps_in_real_tables],
    *[blend_search, blend_trial],
]

for bins in (None, 255):  # compile first; pipeline.workflow times that
    for threads in (1, 2):
        CostBoostClassifier(learner="stump", max_bins=bins, n_jobs=threads).fit(*synthetic(300))

rows = []
for benchmark in BENCHMARKS:
    for row in benchmark() if benchmark.__name__ in (sys.argv[1:] or [benchmark.__name__]) else ():
        print(
            f"{row.group}: {row.case}: {row.ours:.4g} {row.unit}, peer {row.peer:.4g}", flush=True
        )
        rows.append(row)

table = pd.DataFrame(rows).eval("ratio = peer / ours")
folder = ROOT / "results/benchmarks"
folder.mkdir(exist_ok=True)
table.to_csv(folder / "table.csv", index=False, float_format="%.5g")
with journal_style():
    plot(table).savefig(folder / "plot.png", dpi=200)
print(f"Wrote {folder}")
