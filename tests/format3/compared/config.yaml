# Written by `calboost compare`, which replaces this file at each run.
# The table's SHA-256 is 761a345ef1cd133dbd3a6e3304a0b3bc5b6d763bfbd8f8f21badd013721ffe25.
{
  "datasets": {
    "table": {
      "path": "../table.csv",
      "label": "left",
      "positive": [
        "Yes"
      ],
      "miss_cost": "value",
      "action_cost": "8",
      "success_rate": "0.5",
      "drop": [
        "score",
        "called"
      ]
    }
  },
  "methods": [
    "calibrated_blend",
    "constant"
  ],
  "split": {
    "folds": "2"
  },
  "repeats": "auto",
  "max_bins": 256,
  "balance": "none",
  "gaps": "keep",
  "limits": {},
  "class_balancing": false,
  "save": "best"
}
