repeats: auto
seed: 2015
split: {train: 0.5, validation: 0.25, test: 0.25, folds: 2}
balance: none
rounds: 100
learner: logistic
depth: 4
max_bins: 256
preset: null
study: paper
datasets:
  table:
    path: [../table.csv]
    label: left
    positive: ['Yes']
    drop: [score, called]
    miss_cost: value
    action_cost: 8.0
    success_rate: 0.5
methods: [calibrated_blend, constant]
costs: [1.0, 1.5, 2.0, 2.5, 5.0, 10.0]
metrics: []
rank_by: null
gaps: keep
mirrors: [data/mirror]
limits: {download_mb: 2000.0, unpacked_mb: 4000.0, features: 10000, timeout_s: 30.0}
class_balancing: null
variations: {}
save: best
