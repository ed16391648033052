# The validated config, the paths, and the helpers that the rules share.

import json
import os
import re
import sys
import time
from functools import cache
from importlib import metadata, util
from pathlib import Path
from types import SimpleNamespace

from calboost.config import papers
from calboost.config.datasets import Remote
from calboost.config.load import load
from calboost.config.model import recipe_for, varied
from calboost.digest import digest, file_digest, source_digest
from calboost.errors import InputError

PROJECT = Path(workflow.basedir)
STARTED = time.time()

# A user's own classifier may be a module in the working folder.
sys.path.append(os.getcwd())
try:
    CONFIG = load(
        Path("config.yaml"), [PROJECT / "workflow/studies", Path("workflow/studies")], config
    )
except InputError as error:
    print(f"Error: {error}", file=sys.stderr, flush=True)
    os._exit(1)  # Snakemake would add a traceback to any exception

STUDY = "" if CONFIG.study == "paper" else f"/{CONFIG.study}"
RESULTS, FIGURES = f"results{STUDY}", f"figures{STUDY}"
WORK, LOGS = f"{RESULTS}/_work", f"{RESULTS}/_logs"
PROTOCOLS = CONFIG.protocols
METHODS = sorted(CONFIG.methods, key=lambda method: method.name)
PAPER = 2015 if papers.is_2015(CONFIG) else 2016 if papers.is_2016(CONFIG) else None


def folder_for(name):
    """A dataset's name where that is plain, so that no wildcard or shell ever sees an odd one."""
    return name if re.fullmatch(r"[A-Za-z0-9]\w*", name, re.ASCII) else f"_{digest(name)}"


def raw_file(remote):
    return f"data/raw/{digest(remote.sha256 or remote.urls)}/{remote.filename}"


NAMES = {folder_for(name): name for name in sorted(CONFIG.datasets)}
REMOTES = {
    raw_file(source): source
    for dataset in CONFIG.datasets.values()
    for source in dataset.sources
    if isinstance(source, Remote)
}

# A download that was damaged since is fetched again.
for path, checksum in ((Path(raw), Path(f"{raw}.sha256")) for raw in REMOTES):
    if path.exists() and not (checksum.exists() and checksum.read_text() == file_digest(path)):
        path.unlink(missing_ok=True)


wildcard_constraints:
    dataset=r"\w+",
    variation=r"\w+",
    file=r"[0-9a-f]{16}/[^/]+(?<!\.sha256)",


def step(name):
    """The command of every rule. Its slice of the config arrives as JSON, in `params.spec`."""
    return (
        f"{{sys.executable:q}} -m calboost.steps {name} {{params.spec:q}} "
        "--input {input:q} --output {output:q} --log {log:q} --threads {threads}"
    )


def spec(make, *sources, packages=(), after=()):
    """A rule's parameters, as a function of its wildcards. A change to them reruns the rule.

    They hold a digest of the code that it runs, and of the parameters of the rules that it comes
    after. Without those, a failed job would leave the results downstream looking current.
    """
    code = [source_digest(*sources), *map(metadata.version, packages)]

    def parameters(wildcards):
        version = digest(code, [earlier(wildcards) for earlier in after])
        return json.dumps(make(wildcards) | {"version": version})

    return parameters


def every(parameters):
    """The parameters of all of a rule's jobs, for the `after` of a rule that gathers them."""
    jobs = [SimpleNamespace(dataset=d, variation=v) for d in NAMES for v in sorted(PROTOCOLS)]
    found = [parameters(job) for job in jobs]
    return lambda wildcards: found


def tables(*names):
    return [f"{RESULTS}/{name}.csv" for name in names]


def per_dataset(file):
    return [f"{WORK}/{folder}/{file}" for folder in NAMES]


onerror:
    # Snakemake's own account of a failed job is long, so end on the cause.
    for log in sorted(Path(LOGS).rglob("*.log")):
        if log.stat().st_mtime >= STARTED:
            if cause := re.search(r"^Error: .*", log.read_text("utf-8"), re.M | re.S):
                print(f"\n{cause[0]}", file=sys.stderr, end="")
