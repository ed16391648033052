# Fit, summarise and analyse.

BOOSTING = "boosting/*.py"
COMPILED = f"{WORK}/compiled"
PUBLISHED = {2015: ["figures_2015"], 2016: ["brier_areas_2016"], None: []}[PAPER]
ANALYSIS_TABLES = [
    *["ranking", "comparisons", "ranks"],
    *{2015: ["agreement", "claims"], 2016: ["brier_curves", "brier_areas"], None: []}[PAPER],
    *(["sensitivity"] if CONFIG.variations else []),
    *(["class_balancing", "class_balancing_weights"] if CONFIG.class_balancing else []),
]


def classifier_code(method):
    """What an outside classifier runs, so that editing it refits."""
    package = util.find_spec(re.split("[.:]", method.estimator)[0])
    if package.name == "sklearn":
        return metadata.version("scikit-learn")
    folders = package.submodule_search_locations
    if not folders:
        return file_digest(Path(package.origin))
    return [source_digest("**/*.py", root=Path(folder)) for folder in folders]


CLASSIFIER_CODE = [classifier_code(method) for method in METHODS if method.estimator]


def fit_spec(wildcards):
    return {
        "name": NAMES[wildcards.dataset],
        "variation": wildcards.variation,
        "protocol": PROTOCOLS[wildcards.variation].model_dump(),
        "methods": [method.given() for method in METHODS],
        "costs": CONFIG.costs,
        "classifiers": CLASSIFIER_CODE,
    }


def balance_spec(wildcards):
    options = {"options": CONFIG.class_balancing.model_dump(), "name": NAMES[wildcards.dataset]}
    return options | CONFIG.model_dump(include={"seed", "learner", "rounds"})


def summarise_spec(wildcards):
    described = json.loads(json.dumps(CONFIG.described(), sort_keys=True))
    return {"balanced": CONFIG.balance == "undersample", "protocol": described}


def analyse_spec(wildcards):
    return {
        "paper": PAPER,
        "shrinkage": CONFIG.class_balancing and CONFIG.class_balancing.shrinkage,
        "overlap": {name: p.split.test / (1 - p.split.test) for name, p in PROTOCOLS.items()},
        "methods": {v: {varied(m.name, v): m.name for m in METHODS} for v in PROTOCOLS},
    }


FIT = spec(
    fit_spec,
    BOOSTING,
    "steps/fit.py",
    *[f"experiment/{name}.py" for name in ("predict*", "score")],
    "methods/*.py",
    "config/methods.py",
    "config/model.py",
    packages=["numpy", "scipy"],
    after=[SPLIT],
)
BALANCE = spec(
    balance_spec,
    BOOSTING,
    "steps/balance.py",
    "experiment/balancing.py",
    "data/split.py",
    after=[PREPARE],
)
SUMMARISE = spec(
    summarise_spec, "steps/summarise.py", "analysis/summary.py", "tables.py", after=[every(FIT)]
)
ANALYSE = spec(
    analyse_spec,
    "steps/analyse.py",
    "analysis/*.py",
    after=[SUMMARISE, *([every(BALANCE)] if CONFIG.class_balancing else [])],
)


rule compile:
    output:
        COMPILED,
    log:
        f"{LOGS}/compile.log",
    priority: 2
    localrule: True
    params:
        spec=spec(lambda wildcards: {}, BOOSTING, packages=["numba"]),
    shell:
        step("compile")


rule fit:
    input:
        f"{WORK}/{{dataset}}/data.npz",
        f"{WORK}/{{dataset}}/{{variation}}/splits.npy",
        COMPILED,
    output:
        f"{WORK}/{{dataset}}/{{variation}}/fits.json",
    log:
        f"{LOGS}/fit/{{dataset}}.{{variation}}.log",
    priority: 1
    threads: fit_threads
    resources:
        mem_mb=fit_memory,
        runtime=fit_minutes,
    params:
        spec=FIT,
    shell:
        step("fit")


rule summarise:
    input:
        per_dataset("info.json"),
        [path for variation in sorted(PROTOCOLS) for path in per_dataset(f"{variation}/fits.json")],
    output:
        report(tables("datasets", "summary"), category="Tables"),
        tables("runs", "reliability"),
        f"{RESULTS}/protocol.json",
    log:
        f"{LOGS}/summarise.log",
    priority: 2
    localrule: True
    params:
        spec=SUMMARISE,
    shell:
        step("summarise")


rule analyse:
    input:
        tables("runs", "summary", "reliability"),
        per_dataset("balancing.json") if CONFIG.class_balancing else [],
        [PROJECT / f"data/published/{name}.csv" for name in PUBLISHED],
    output:
        report(tables(*ANALYSIS_TABLES), category="Tables"),
    log:
        f"{LOGS}/analyse.log",
    priority: 2
    localrule: True
    params:
        spec=ANALYSE,
    shell:
        step("analyse")


if CONFIG.class_balancing:

    rule balance:
        input:
            f"{WORK}/{{dataset}}/data.npz",
            COMPILED,
        output:
            f"{WORK}/{{dataset}}/balancing.json",
        log:
            f"{LOGS}/balance/{{dataset}}.log",
        priority: 1
        localrule: True
        params:
            spec=BALANCE,
        shell:
            step("balance")
