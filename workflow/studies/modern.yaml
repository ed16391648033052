# Does the paper's advice hold with today's learners? Each learner is calibrated, trained on the
# costs, and left as it is with only its threshold moved. docs/choosing.md has the answer.
# scikit-learn's boosting is not trained on the costs: with class weights it would treble the time.
class_balancing: false
balance: none
repeats: 15
costs: [2, 5, 10]
datasets: [survival, liver, pima, heart, wdbc, sonar, semeion, parkinsons, ionosphere, congress,
  credit, landsat, krvskp, spambase, mushroom, splice, waveform, musk2]
methods:
  - adamec
  - csb2
  - adac2
  - calibrated
  - calibrated_trees
  - calibrated_blend
  - {name: tree_csb2, variant: csb2, learner: tree}
  - {name: tree_adac2, variant: adac2, learner: tree}
  - {name: tree_cgada, variant: cgada, learner: tree}
  - {name: tree_asymada, variant: asymada, learner: tree}
  - {name: tree_weighted, variant: gentle, learner: tree, start: cost}
  - {name: tree_plain, variant: gentle, learner: tree}
  - {name: tree_held_out, variant: gentle, learner: tree, calibration: platt}
  - {name: tree_cross_fitted, variant: gentle, learner: tree, calibration: platt, cv: 5}
  - logistic_regression
  - {name: logistic_weighted, estimator: &logistic sklearn.linear_model.LogisticRegression,
     params: {max_iter: 1000}, standardise: true, cost_parameter: class_weight}
  - {name: logistic_cross_fitted, estimator: *logistic,
     params: {max_iter: 1000}, standardise: true, calibration: platt, cv: 5}
  - {name: hgb_plain, estimator: &hgb sklearn.ensemble.HistGradientBoostingClassifier}
  - {name: hgb_cross_fitted, estimator: *hgb, calibration: platt, cv: 5}
