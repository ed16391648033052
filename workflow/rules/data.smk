# Download, prepare and split. They run before any fit, so that bad input fails early.

READER = [f"data/{name}.py" for name in "formats text layout numbers columns prepare".split()]

checksum_of = cache(file_digest)


def download_spec(wildcards):
    remote = REMOTES[f"data/raw/{wildcards.file}"]
    return {"remote": remote.given(), "mirrors": CONFIG.mirrors, "limits": CONFIG.limits.given()}


def files_of(name):
    sources = CONFIG.datasets[name].sources
    return [raw_file(s) if isinstance(s, Remote) else os.path.expanduser(s) for s in sources]


def megabytes_of(name):
    return sum(os.path.getsize(file) for file in files_of(name) if os.path.exists(file)) / 1e6


def prepare_spec(wildcards):
    """Local files count by content: a copy that keeps an old date is still an edit."""
    name = NAMES[wildcards.dataset]
    files = files_of(name)
    local = [Path(file) for file in files if file not in REMOTES]
    return {
        "name": name,
        "dataset": CONFIG.datasets[name].given(),
        "files": files,
        "checksums": [checksum_of(path) for path in local if path.is_file()],
        "limits": CONFIG.limits.model_dump(include={"unpacked_mb", "features"}),
    }


def split_spec(wildcards):
    protocol = PROTOCOLS[wildcards.variation]
    options = protocol.model_dump(include={"seed", "repeats", "balance"})
    options |= protocol.split.model_dump(exclude={"train"})
    options |= {"stratify": protocol.stratify, "one_undersample": protocol.internal.one_undersample}
    return {"name": NAMES[wildcards.dataset], "options": options}


def prepare_memory(wildcards, attempt):
    """Text cells take several times their size on disk, and a packed file may hold many more."""
    return int(500 + 30 * megabytes_of(NAMES[wildcards.dataset])) * attempt


PREPARE = spec(prepare_spec, "steps/prepare.py", "config/datasets.py", *READER, packages=["pandas"])
SPLIT = spec(split_spec, "steps/split.py", "data/split.py", "digest.py", after=[PREPARE])


rule download:
    output:
        "data/raw/{file}",
        "data/raw/{file}.sha256",
    log:
        f"{LOGS}/download/{{file}}.log",
    priority: 3
    localrule: True
    params:
        # Made from `output`, so that Snakemake does not track it: a new mirror is no new file.
        spec=lambda wildcards, output: json.dumps(download_spec(wildcards)),
    shell:
        step("download")


rule prepare:
    input:
        lambda wildcards: [file for file in files_of(NAMES[wildcards.dataset]) if file in REMOTES],
    output:
        f"{WORK}/{{dataset}}/data.npz",
        f"{WORK}/{{dataset}}/info.json",
    log:
        f"{LOGS}/prepare/{{dataset}}.log",
    priority: 3
    localrule: max(map(megabytes_of, CONFIG.datasets)) < 20
    resources:
        mem_mb=prepare_memory,
        runtime=lambda wildcards, attempt: 5 + prepare_memory(wildcards, attempt) // 1000,
    params:
        spec=PREPARE,
    shell:
        step("prepare")


rule split:
    input:
        f"{WORK}/{{dataset}}/data.npz",
    output:
        f"{WORK}/{{dataset}}/{{variation}}/splits.npy",
    log:
        f"{LOGS}/split/{{dataset}}.{{variation}}.log",
    priority: 3
    localrule: True
    params:
        spec=SPLIT,
    shell:
        step("split")
