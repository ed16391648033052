repeats: 3
seed: 2015
split:
  train: 0.5
  validation: 0.25
  test: 0.25
balance: undersample
rounds: 15
learner: logistic
preset: null
study: paper
datasets:
  a:
    path:
    - a.csv
    label: y
    positive:
    - bad
methods:
- csb2
- calibrated
- name: calibrated_10
  rounds: 10
  calibration: platt
- name: adaboost_stumps
  learner: stump
- name: bayes
  estimator: sklearn.naive_bayes.GaussianNB
costs:
- 1.0
- 2.0
mirrors:
- data/mirror
limits:
  download_mb: 2000.0
  unpacked_mb: 4000.0
  features: 10000
  timeout_s: 30.0
class_balancing:
  skews:
  - 2
  repeats: 1
  shrinkage: 0.1
  max_negatives: 300
variations: {}
