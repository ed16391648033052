# Every target builds .venv from requirements.lock when it is missing or stale.
PYTHON ?= python3
CORES ?= all
STUDY ?= paper

BIN := .venv/bin
READY := .venv/ready
SNAKEMAKE := $(BIN)/python -m snakemake --cores $(CORES) --rerun-incomplete
CONFIG := --config study=$(STUDY) $(if $(DATASETS),'datasets=[$(DATASETS)]')
PYTEST := $(BIN)/python -m pytest --numprocesses 2
QUICK_TESTS := $(PYTEST) --dist loadfile --no-loadscope-reorder -m "not slow"
DOORS := $(addprefix tests/,workflow comparing cli estimators config report migrations)

.PHONY: run check reference test test-doors test-slow lint docs bench lock

run: $(READY)
	$(SNAKEMAKE) $(CONFIG)

check: $(READY)
	$(SNAKEMAKE) check $(CONFIG)

reference: $(READY)
	$(SNAKEMAKE) update_reference $(CONFIG)

test: $(READY)
	$(QUICK_TESTS) $(addprefix --ignore ,$(DOORS))

test-doors: $(READY)
	$(QUICK_TESTS) $(DOORS)

test-slow: $(READY)
	$(PYTEST) -m slow

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python -m mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow

docs: $(READY)
	$(BIN)/python docs/reference/generate.py

bench: run
	$(BIN)/python -m pip install --quiet --require-hashes --no-deps -r benchmarks/requirements.lock
	$(BIN)/python -m benchmarks

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "calboost needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --require-hashes --no-deps -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	touch $@

# For maintainers; needs uv.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
lock:
	$(LOCK) pyproject.toml --group dev -o requirements.lock
	$(LOCK) --group bench --no-deps -o benchmarks/requirements.lock
