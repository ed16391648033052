# Does the paper's advice hold with today's learners? Each learner is calibrated, trained on the
# costs, and left as it is with only its threshold moved. docs/studies.md has the answer.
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
  - {name: tree_csb2, label: CSB2 on trees, variant: csb2, learner: tree}
  - {name: tree_adac2, label: AdaC2 on trees, variant: adac2, learner: tree}
  - {name: tree_cgada, label: CGAda on trees, variant: cgada, learner: tree}
  - {name: tree_asymada, label: AsymAda on trees, variant: asymada, learner: tree}
  - {name: tree_weighted, label: Gentle trees (weighted),
     variant: gentle, learner: tree, start: cost}
  - {name: tree_plain, label: Gentle trees, variant: gentle, learner: tree}
  - {name: tree_held_out, label: Gentle trees (calibrated),
     variant: gentle, learner: tree, calibration: platt}
  - {name: tree_cross_fitted, label: Gentle trees (cross-fitted),
     variant: gentle, learner: tree, calibration: platt, cv: 5}
  - logistic_regression
  - {name: logistic_weighted, label: Logistic regression (weighted),
     estimator: &logistic sklearn.linear_model.LogisticRegression,
     params: {max_iter: 1000}, standardise: true, cost_parameter: class_weight}
  - {name: logistic_cross_fitted, label: Logistic regression (cross-fitted),
     estimator: *logistic,
     params: {max_iter: 1000}, standardise: true, calibration: platt, cv: 5}
  - {name: hgb_plain, label: Gradient boosting,
     estimator: &hgb sklearn.ensemble.HistGradientBoostingClassifier}
  - {name: hgb_cross_fitted, label: Gradient boosting (cross-fitted),
     estimator: *hgb, calibration: platt, cv: 5}
