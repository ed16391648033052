# The paper's protocol on data inside scikit-learn: it needs no network and no mirror.
datasets:
  wdbc: {bundled: breast_cancer, label: target, positive: malignant}
  digit0: {bundled: digits, label: target, positive: 0}
