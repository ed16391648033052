#!/usr/bin/env bash
# Build the wheel, install it in an empty environment, and use it as a user would.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/with space" && cd "$scratch/with space"

"${PYTHON:-python3}" -m venv env
env/bin/python -m pip wheel --quiet --no-deps "$root"
env/bin/python -m pip install --quiet --no-compile calboost-*.whl
PATH="$PWD/env/bin:$PATH"

calboost --version
calboost init study && cd study
snakemake all check --cores 2 \
  --config "datasets=[heart]" "mirrors=['$root/data/mirror', '$root/../shared/datasets']"
test -s results/report.html

python -m pip install --quiet --target writer openpyxl  # apart, as calboost must read without it
PYTHONPATH=writer python -c 'from sklearn.datasets import load_wine as w; w(as_frame=True).frame.to_excel("wine list.xlsx")'
calboost compare "wine list.xlsx" --label target --positive 1 \
  --miss-cost alcohol --alarm-cost 2.5
test -s calboost-wine_list/figures/capacity.pdf
calboost predict calboost-wine_list/model.json "wine list.xlsx" --top 10 --out calls.csv
python -c 'import pandas; t = pandas.read_csv("calls.csv"); assert t.query("decision == 1").target.tolist() == [1] * 10'
