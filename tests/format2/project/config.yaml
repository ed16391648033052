{
 "datasets": {
  "t": {
   "path": "table.csv",
   "label": "left",
   "positive": "Yes",
   "miss_cost": "value",
   "alarm_cost": 20
  }
 },
 "methods": [
  "csb2",
  "calibrated",
  "logistic_regression",
  {
   "name": "trees",
   "calibration": "platt",
   "members": [
    {
     "learner": "tree",
     "depth": 2,
     "rounds": 5,
     "variant": "gentle"
    },
    {
     "rounds": 5
    }
   ],
   "cv": 2
  }
 ],
 "rounds": 10,
 "save": "best",
 "gaps": "keep",
 "balance": "none",
 "class_balancing": false,
 "repeats": 2
}
