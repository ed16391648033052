# From files to predictions, dataset by dataset.

BEFORE_ANY_FIT = len(PLAN.datasets) + 1  # so that bad input fails early


rule download:
    """Get a data file from a mirror or its address. `source` is a digest of where it is from."""
    output:
        file="data/raw/{dataset}/{source}/{file}",
    log:
        LOGS / "download/{dataset}/{source}/{file}.log",
    priority: BEFORE_ANY_FIT
    localrule: True
    shell:
        "{sys.executable:q} -m calboost.workflow download --log {log:q}" " --file {output.file:q}"


rule prepare:
    """Read and clean a dataset."""
    input:
        files=PLAN.files,
        settings=PLAN.settings("prepare/{dataset}"),
    output:
        rows=STORE / "prepared/{dataset}/rows.npz",
        info=STORE / "prepared/{dataset}/info.json",
    log:
        LOGS / "prepare/{dataset}.log",
    priority: BEFORE_ANY_FIT
    localrule: PLAN.has_small_files
    resources:
        mem_mb=resources.prepare_memory,
        runtime=resources.prepare_minutes,
    shell:
        "{sys.executable:q} -m calboost.workflow prepare --log {log:q}"
        " --settings {input.settings:q} --rows {output.rows:q} --info {output.info:q}"


rule fit:
    """Split a dataset, fit every method in every repeat, and keep what it says of the test rows."""
    input:
        rows=rules.prepare.output.rows,
        settings=PLAN.settings("fit/{dataset}"),
    output:
        predictions=STORE / "predictions/{dataset}.zip",
        balancing=STORE / "balancing/{dataset}.json",
    log:
        LOGS / "fit/{dataset}.log",
    priority: PLAN.place_by_size
    threads: FIT_NEEDS.threads
    resources:
        mem_mb=FIT_NEEDS.memory,
        runtime=FIT_NEEDS.minutes,
    params:
        cache=str(STORE / "cache/fit/{dataset}"),
    shell:
        "{sys.executable:q} -m calboost.workflow fit --log {log:q}"
        " --settings {input.settings:q} --rows {input.rows:q}"
        " --predictions {output.predictions:q} --balancing {output.balancing:q}"
        " --cache {params.cache:q} --threads {threads}"
