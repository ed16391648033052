# The figures and the report.

PLOTS = (
    "steps/figures.py",
    "report/style.py",
    "report/figures.py",
    "report/curves.py",
    "report/diagrams.py",
)
PAPER_FIGURES = ["fig2_average_cost", "fig3_f_measure", "fig4_precision_recall"]
RELIABLE = any(m.calibration and not recipe_for(m, CONFIG, 1).cost for m in METHODS)
FROM_SUMMARY = PAPER_FIGURES + (["reliability"] if RELIABLE else [])
DIAGRAMS = [
    *(["critical_difference"] if len(NAMES) > 1 and len(METHODS) > 1 else []),
    *{2015: ["published"], 2016: ["brier_curves", "brier_areas"], None: []}[PAPER],
    *(["sensitivity"] if CONFIG.variations else []),
    *(["class_balancing"] if CONFIG.class_balancing else []),
]


def images(names, suffix="png"):
    return [f"{FIGURES}/{name}.{suffix}" for name in names]


def figures_spec(wildcards):
    return {"datasets": list(CONFIG.datasets), "methods": [method.name for method in METHODS]}


DRAW_FIGURES = spec(figures_spec, *PLOTS, after=[SUMMARISE])
DRAW_DIAGRAMS = spec(figures_spec, *PLOTS, "report/balancing.py", after=[ANALYSE])
REPORT = spec(
    lambda wildcards: {"config": CONFIG.effective()},
    "steps/report.py",
    *["report/page.*", "report/findings.py", "report/provenance.py"],
    after=[DRAW_FIGURES, DRAW_DIAGRAMS],
)


rule figures:
    input:
        tables("summary", "reliability"),
    output:
        report(images(FROM_SUMMARY), category="Figures"),
        images(FROM_SUMMARY, "pdf"),
    log:
        f"{LOGS}/figures.log",
    priority: 1
    localrule: True
    params:
        spec=DRAW_FIGURES,
    shell:
        step("figures")


rule diagrams:
    input:
        tables(*ANALYSIS_TABLES),
    output:
        report(images(DIAGRAMS), category="Figures"),
        images(DIAGRAMS, "pdf"),
    log:
        f"{LOGS}/diagrams.log",
    priority: 1
    localrule: True
    params:
        spec=DRAW_DIAGRAMS,
    shell:
        step("figures")


rule report:
    input:
        tables("datasets", *ANALYSIS_TABLES),
        images(FROM_SUMMARY + DIAGRAMS),
        per_dataset("info.json"),
    output:
        report(f"{RESULTS}/report.html", category="Report"),
        f"{RESULTS}/config.yaml",
    log:
        f"{LOGS}/report.log",
    localrule: True
    params:
        spec=REPORT,
    shell:
        step("report")
