# The experiment of Nikolaou and Brown (2015). docs/config.md describes every key.

methods: [adamec, csb2, adac2, calibrated]
costs: [1, 1.5, 2, 2.5, 5, 10]  # what a false negative costs, if a false positive costs 1
repeats: 30
seed: 2015
split: {train: 0.5, validation: 0.25, test: 0.25}
balance: undersample  # or none, to keep each dataset's own class balance
rounds: 100
learner: logistic  # or stump
class_balancing: true  # the second experiment: how AdaBoost balances skewed classes
mirrors: [data/mirror, ../shared/datasets]  # folders searched before the network

# Columns go by name, or are counted from 1. To add a dataset of your own, add a line such as:
#   churn: {path: my/churn.csv, label: Churn, positive: yes}
datasets:
  survival:
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
      - https://archive.ics.uci.edu/static/public/43/haberman+s+survival.zip#haberman.data
    sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
    sep: ","
    label: 4
    positive: 2  # died
  liver:
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
      - https://archive.ics.uci.edu/static/public/60/liver+disorders.zip#bupa.data
    sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
    sep: ","
    label: 7
    positive: 1
  pima:
    urls:
      - https://openml.org/data/v1/download/37/diabetes.arff
    sha256: 4eddd5b2b64679e8888348e306520a393d6a28e1ddc9643cfb76fc5d912d6d40
    label: class
    positive: tested_positive
  heart:
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/heart/heart.dat
      - https://archive.ics.uci.edu/static/public/145/statlog+heart.zip#heart.dat
    sha256: f5f3b4204c285bafadd85cb735f38b47689f2be7047feb172dcbeab648110bf9
    sep: space
    label: 14
    positive: 2  # disease
  wdbc:
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/wdbc.data
      - https://archive.ics.uci.edu/static/public/17/breast+cancer+wisconsin+diagnostic.zip#wdbc.data
    sha256: d606af411f3e5be8a317a5a8b652b425aaf0ff38ca683d5327ffff94c3695f4a
    sep: ","
    label: 2
    positive: M
    drop: [1]  # the patient's id
  sonar:
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/undocumented/connectionist-bench/sonar/sonar.all-data
      - https://archive.ics.uci.edu/static/public/151/connectionist+bench+sonar+mines+vs+rocks.zip#sonar.all-data
    sha256: e90434cdbf00fcf93ffa911fe447ae25606979658e60f1d32e155c3b5240234d
    sep: ","
    label: 61
    positive: R
  semeion:
    urls:
      - https://archive.ics.uci.edu/ml/machine-learning-databases/semeion/semeion.data
      - https://archive.ics.uci.edu/static/public/178/semeion+handwritten+digit.zip#semeion.data
    sha256: f43228ae3da5ea6a3c95069d53450b86166770e3b719dcc333182128fe08d4b1
    sep: space
    label: 257
    positive: 1  # digit 0
    drop: [258, 259, 260, 261, 262, 263, 264, 265, 266]  # the other digits give the label away
