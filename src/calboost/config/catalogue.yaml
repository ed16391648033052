# The datasets of the 2015 paper and of its 2016 follow-up. docs/datasets.md gives their credit.
# Published numbers are compared only with a dataset that is defined as it is here.
survival:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
    - https://archive.ics.uci.edu/static/public/43/haberman+s+survival.zip#haberman.data
  sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
  label: 4
  positive: 2  # died
liver:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
    - https://archive.ics.uci.edu/static/public/60/liver+disorders.zip#bupa.data
  sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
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
  label: 14
  positive: 2  # disease
wdbc:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/wdbc.data
    - https://archive.ics.uci.edu/static/public/17/breast+cancer+wisconsin+diagnostic.zip#wdbc.data
  sha256: d606af411f3e5be8a317a5a8b652b425aaf0ff38ca683d5327ffff94c3695f4a
  label: 2
  positive: M
  drop: [1]  # the patient's id
sonar:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/undocumented/connectionist-bench/sonar/sonar.all-data
    - https://archive.ics.uci.edu/static/public/151/connectionist+bench+sonar+mines+vs+rocks.zip#sonar.all-data
  sha256: e90434cdbf00fcf93ffa911fe447ae25606979658e60f1d32e155c3b5240234d
  label: 61
  positive: R
semeion:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/semeion/semeion.data
    - https://archive.ics.uci.edu/static/public/178/semeion+handwritten+digit.zip#semeion.data
  sha256: f43228ae3da5ea6a3c95069d53450b86166770e3b719dcc333182128fe08d4b1
  label: 257
  positive: 1  # digit 0
  drop: [258, 259, 260, 261, 262, 263, 264, 265, 266]  # the other digits give the label away
parkinsons:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/parkinsons/parkinsons.data
    - https://archive.ics.uci.edu/static/public/174/parkinsons.zip#parkinsons.data
  sha256: a36116c2deac07895b79ce97a2f99a1b3720ac4892995ff5c3b9ccb397ed2bc5
  label: status
  positive: 0
  drop: [name]
ionosphere:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/ionosphere/ionosphere.data
    - https://archive.ics.uci.edu/static/public/52/ionosphere.zip#ionosphere.data
  sha256: 46d52186b84e20be52918adb93e8fb9926b34795ff7504c24350ae0616a04bbd
  label: 35
  positive: b
congress:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data
    - https://archive.ics.uci.edu/static/public/105/congressional+voting+records.zip#house-votes-84.data
  sha256: c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e
  label: 1
  positive: republican
  categories: codes
  missing: []  # "?" is a category
credit:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/german/german.data-numeric
    - https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip#german.data-numeric
  sha256: 2752b044394958ab6dd193a0b56ca0f0b3a2d8bc7cb8c008e35a5e84bbec02f8
  label: 25
  positive: 2
landsat:
  parts:
    - urls:
        - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.trn
        - https://archive.ics.uci.edu/static/public/146/statlog+landsat+satellite.zip#sat.trn
      sha256: e896dc88a960fa2404160fc4c3cb3dc53fcf4afd80ba920bf2d261bd42d12613
    - urls:
        - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.tst
        - https://archive.ics.uci.edu/static/public/146/statlog+landsat+satellite.zip#sat.tst
      sha256: 4b9167b8a92baafafed7c8809aef86d0683a5e685c19d98d119fa6974f0f2479
  label: 37
  positive: 4
krvskp:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/chess/king-rook-vs-king-pawn/kr-vs-kp.data
    - https://archive.ics.uci.edu/static/public/22/chess+king+rook+vs+king+pawn.zip#kr-vs-kp.data
  sha256: 70a5540902b4063d3977d3e820ac5b9fe5624eb5d93709eee5d50d7a94fca205
  label: 37
  positive: nowin
  categories: codes
spambase:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/spambase/spambase.data
    - https://archive.ics.uci.edu/static/public/94/spambase.zip#spambase.data
  sha256: b1ef93de71f97714d3d7d4f58fc9f718da7bbc8ac8a150eff2778616a8097b12
  label: 58
  positive: 1
mushroom:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mushroom/agaricus-lepiota.data
    - https://archive.ics.uci.edu/static/public/73/mushroom.zip#agaricus-lepiota.data
  sha256: e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e
  label: 1
  positive: p
  categories: codes
  missing: []  # "?" is a category
