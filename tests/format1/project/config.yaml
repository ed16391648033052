{
 "datasets": {
  "a": {
   "path": "a.csv",
   "label": "y",
   "positive": "bad"
  }
 },
 "methods": [
  "csb2",
  "calibrated",
  {
   "name": "calibrated_10",
   "calibration": "platt",
   "rounds": 10
  },
  {
   "name": "adaboost_stumps",
   "learner": "stump"
  },
  {
   "name": "bayes",
   "estimator": "sklearn.naive_bayes.GaussianNB"
  }
 ],
 "costs": [
  1,
  2
 ],
 "repeats": 3,
 "rounds": 15,
 "class_balancing": {
  "skews": [
   2
  ],
  "repeats": 1
 }
}
