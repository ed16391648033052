repeats: 2
seed: 2015
split: {train: 0.5, validation: 0.25, test: 0.25}
balance: none
rounds: 10
learner: logistic
depth: 4
preset: null
study: paper
datasets:
  t:
    path: [table.csv]
    label: left
    positive: ['Yes']
    miss_cost: value
    alarm_cost: 20.0
methods:
- csb2
- calibrated
- logistic_regression
- name: trees
  members:
  - {name: member, variant: gentle, learner: tree, rounds: 5, depth: 2}
  - {name: member, rounds: 5}
  calibration: platt
  cv: 2
costs: [1.0, 1.5, 2.0, 2.5, 5.0, 10.0]
gaps: keep
mirrors: [data/mirror]
limits: {download_mb: 2000.0, unpacked_mb: 4000.0, features: 10000, timeout_s: 30.0}
class_balancing: null
variations: {}
save: best
