#!/usr/bin/env bash
# Run the paper, or the other studies, and check them against their references.
set -euo pipefail

paper() {
  make check
  verdict=$(head -n 1 results/_store/verdict.txt)
  for doc in README.md docs/replication.md; do  # must state the verdict that the run gave
    tr -d '*' < "$doc" | tr '\n' ' ' | grep -qF "${verdict:?}"
  done
  sed -n '/<pre id="commands">/,/<.pre>/p' results/report.html | grep '^make' | bash -e  # as the page says
}

others() {
  make check STUDY=reconstructed                # in full
  make check STUDY=seeds
  make check STUDY=family DATASETS=heart        # the rest in slices
  make check STUDY=sensitivity DATASETS=survival,heart
  make check STUDY=followup DATASETS=parkinsons,congress,splice
  make check STUDY=modern DATASETS=survival,heart
  make check STUDY=imbalance DATASETS=shuttle-c2-vs-c4,glass2
  make check STUDY=calibrators DATASETS=heart,sonar
}

"$1"
