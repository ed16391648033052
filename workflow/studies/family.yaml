# Every built-in method, and the baselines that the paper lacks.
class_balancing: false
methods:
  - adaboost
  - adamec
  - cgada
  - csb0
  - csb1
  - csb2
  - adac1
  - adac2
  - adac3
  - adacost
  - adacost_beta2
  - asymada
  - csada
  - rareboost
  - calibrated
  - calibrated_cgada
  - calibrated_asymada
  - calibrated_isotonic
  - calibrated_logistic_correction
  - calibrated_cv
  - constant
  - logistic_regression
  - calibrated_hgb
