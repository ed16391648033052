# The experiment of Nikolaou and Brown (2015). docs/reference/keys.md describes every key.

methods: [adamec, csb2, adac2, calibrated]
costs: [1, 1.5, 2, 2.5, 5, 10]  # what a false negative costs, if a false positive costs 1
repeats: 30
seed: 2015
split: {train: 0.5, validation: 0.25, test: 0.25}
balance: undersample  # or none, to keep each dataset's own class balance
gaps: drop  # or keep, to use the rows that have a missing value
rounds: 100
learner: logistic  # or stump, or tree
class_balancing: true  # the second experiment: how AdaBoost balances skewed classes
mirrors: [data/mirror, ../shared/datasets]  # folders searched before the network

# `built-in` is one of the papers' datasets, which docs/reference/datasets.md lists. To add one of
# your own, add a line like the last. Columns go by name, or are counted from 1.
datasets:
  survival: built-in
  liver: built-in
  pima: built-in
  heart: built-in
  wdbc: built-in
  sonar: built-in
  semeion: built-in
  # churn: {path: my/churn.csv, label: Churn, positive: yes, gaps: keep, balance: none}
