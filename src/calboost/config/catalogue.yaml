# The datasets of the two papers. docs/reference/datasets.md gives their credit.
# Published numbers are compared only with a dataset that is defined as it is here.
# Addresses are tried in turn: the source, then copies. None was tried against the live site.
survival:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/haberman/haberman.data
    - https://archive.ics.uci.edu/static/public/43/haberman+s+survival.zip#haberman.data
    - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/haberman.csv
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/haberman.data
  sha256: b4b7a32586a5668f9f4d6dc8be9d1bc8cd4822523affb1f6b5bfc350681ef3e2
  label: 4
  positive: 2  # died
liver:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/liver-disorders/bupa.data
    - https://archive.ics.uci.edu/static/public/60/liver+disorders.zip#bupa.data
    - https://raw.githubusercontent.com/zhzhussupovkz/liver-disorders/5884071e4e226c9cc2a16e7071baa82b11b80d67/data/bupa.data
    - https://raw.githubusercontent.com/zaraquail/BUPA-Liver-Disorders-data-set/b8447ce123348794d4243cd9ff97d802a3cf910b/bupa.data
  sha256: a166a3e7a6f4dc41aaaedc59a107e57d8adcaeb8821f0873d756982f1ea74c92
  label: 7
  positive: 1
pima:
  urls:
    - https://openml.org/data/v1/download/37/diabetes.arff
    - https://raw.githubusercontent.com/datasets/openml-datasets/33fdb1a80bb44d92180fba7af46ef0622d54e52b/data/diabetes/diabetes.arff
    - https://raw.githubusercontent.com/bnjmn/weka/1998cd42c24aadb1c9499931f3f211b0ae14aa38/wekadocs/data/diabetes.arff
  sha256: 4eddd5b2b64679e8888348e306520a393d6a28e1ddc9643cfb76fc5d912d6d40
  label: class
  positive: tested_positive
heart:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/heart/heart.dat
    - https://archive.ics.uci.edu/static/public/145/statlog+heart.zip#heart.dat
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/heart.dat
    - https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-heart/heart.dat
  sha256: f5f3b4204c285bafadd85cb735f38b47689f2be7047feb172dcbeab648110bf9
  label: 14
  positive: 2  # disease
wdbc:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/wdbc.data
    - https://archive.ics.uci.edu/static/public/17/breast+cancer+wisconsin+diagnostic.zip#wdbc.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/wdbc.data
    - https://raw.githubusercontent.com/REFRAME/betacal/7c4a733a1f5b52a8a1700a8e793ac75ec16c9177/aistats2017/experiments/datasets/wdbc.data
  sha256: d606af411f3e5be8a317a5a8b652b425aaf0ff38ca683d5327ffff94c3695f4a
  label: 2
  positive: M
  drop: [1]  # the patient's id
sonar:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/undocumented/connectionist-bench/sonar/sonar.all-data
    - https://archive.ics.uci.edu/static/public/151/connectionist+bench+sonar+mines+vs+rocks.zip#sonar.all-data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/sonar.all-data
    - https://raw.githubusercontent.com/shogun-toolbox/shogun-data/8b407372f396a95f4b8fafdbee5e7b7755fddef9/uci/sonar/sonar.all-data
  sha256: e90434cdbf00fcf93ffa911fe447ae25606979658e60f1d32e155c3b5240234d
  label: 61
  positive: R
semeion:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/semeion/semeion.data
    - https://archive.ics.uci.edu/static/public/178/semeion+handwritten+digit.zip#semeion.data
    - https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/semeion/semeion.data
    - https://raw.githubusercontent.com/dmalaminos/semeion-digits/54a3d4346916ccf18ff44b9835f94101bdd19d61/semeion.data
  sha256: f43228ae3da5ea6a3c95069d53450b86166770e3b719dcc333182128fe08d4b1
  label: 257
  positive: 1  # digit 0
  drop: [258, 259, 260, 261, 262, 263, 264, 265, 266]  # the other digits give the label away
parkinsons:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/parkinsons/parkinsons.data
    - https://archive.ics.uci.edu/static/public/174/parkinsons.zip#parkinsons.data
    - https://raw.githubusercontent.com/Ravjot03/Parkinsons-Disease/69c502f5bca38e46f4c6ebf0aeefa003637d2983/parkinsons.data
    - https://raw.githubusercontent.com/hananeouhammouch/Parkinsons-detection/223a0f2e816f3849608d0b84171aae1496da74cb/parkinsons.data
  sha256: a36116c2deac07895b79ce97a2f99a1b3720ac4892995ff5c3b9ccb397ed2bc5
  label: status
  positive: 0
  drop: [name]
ionosphere:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/ionosphere/ionosphere.data
    - https://archive.ics.uci.edu/static/public/52/ionosphere.zip#ionosphere.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/ionosphere.data
    - https://raw.githubusercontent.com/shogun-toolbox/shogun-data/8b407372f396a95f4b8fafdbee5e7b7755fddef9/uci/ionosphere/ionosphere.data
  sha256: 46d52186b84e20be52918adb93e8fb9926b34795ff7504c24350ae0616a04bbd
  label: 35
  positive: b
congress:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/voting-records/house-votes-84.data
    - https://archive.ics.uci.edu/static/public/105/congressional+voting+records.zip#house-votes-84.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/house-votes-84.data
    - https://raw.githubusercontent.com/JackDunnNZ/uci-data/f3f7a21a9014bd0d2df3dc3057ea84982c32b2e2/datafiles/classification/congressional-voting-records/congressional-voting-records.data.orig
  sha256: c87c14110a5ba91d4a1e313ec7392824458152bf071fa5f5452340488337936e
  label: 1
  positive: republican
  categories: codes
  missing: []  # "?" is a category
credit:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/german/german.data-numeric
    - https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip#german.data-numeric
    - https://raw.githubusercontent.com/CameronDiao/GLVQ-For-Classification-In-Randomized-NN-And-HDC/dec0fe3169b95a7dc8e224cf1aabcb6be914fc96/data/statlog-german-credit/german.data-numeric
    - https://raw.githubusercontent.com/mateus558/knn_ensemble_research/b31928cbe4739e6397300dea3bd07119ec6ebfa4/datasets/credit-g.data
  sha256: 2752b044394958ab6dd193a0b56ca0f0b3a2d8bc7cb8c008e35a5e84bbec02f8
  label: 25
  positive: 2
landsat:
  parts:
    - urls:
        - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.trn
        - https://archive.ics.uci.edu/static/public/146/statlog+landsat+satellite.zip#sat.trn
        - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/sat.trn
        - https://raw.githubusercontent.com/REFRAME/betacal/7c4a733a1f5b52a8a1700a8e793ac75ec16c9177/aistats2017/experiments/datasets/sat.trn
      sha256: e896dc88a960fa2404160fc4c3cb3dc53fcf4afd80ba920bf2d261bd42d12613
    - urls:
        - https://archive.ics.uci.edu/ml/machine-learning-databases/statlog/satimage/sat.tst
        - https://archive.ics.uci.edu/static/public/146/statlog+landsat+satellite.zip#sat.tst
        - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/sat.tst
        - https://raw.githubusercontent.com/REFRAME/betacal/7c4a733a1f5b52a8a1700a8e793ac75ec16c9177/aistats2017/experiments/datasets/sat.tst
      sha256: 4b9167b8a92baafafed7c8809aef86d0683a5e685c19d98d119fa6974f0f2479
  label: 37
  positive: 4
krvskp:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/chess/king-rook-vs-king-pawn/kr-vs-kp.data
    - https://archive.ics.uci.edu/static/public/22/chess+king+rook+vs+king+pawn.zip#kr-vs-kp.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/36409d65cf1853d6934fd3ab5ad11c03aa1c7957/uci/kr-vs-kp.data
    - https://raw.githubusercontent.com/JackDunnNZ/uci-data/f3f7a21a9014bd0d2df3dc3057ea84982c32b2e2/datafiles/classification/chess-king-rook-vs-king-pawn/chess-king-rook-vs-king-pawn.data.orig
  sha256: 70a5540902b4063d3977d3e820ac5b9fe5624eb5d93709eee5d50d7a94fca205
  label: 37
  positive: nowin
  categories: codes
spambase:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/spambase/spambase.data
    - https://archive.ics.uci.edu/static/public/94/spambase.zip#spambase.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/spambase.data
    - https://raw.githubusercontent.com/sunkanghbnu/feature_selection_evaluation/df56de85f14d5ac9e37c786185c33141b9186a94/data/spambase/spambase.data
  sha256: b1ef93de71f97714d3d7d4f58fc9f718da7bbc8ac8a150eff2778616a8097b12
  label: 58
  positive: 1
mushroom:
  urls:
    - https://archive.ics.uci.edu/ml/machine-learning-databases/mushroom/agaricus-lepiota.data
    - https://archive.ics.uci.edu/static/public/73/mushroom.zip#agaricus-lepiota.data
    - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/agaricus-lepiota.data
    - https://raw.githubusercontent.com/REFRAME/betacal/7c4a733a1f5b52a8a1700a8e793ac75ec16c9177/aistats2017/experiments/datasets/agaricus-lepiota.data
  sha256: e65d082030501a3ebcbcd7c9f7c71aa9d28fdfff463bf4cf4716a3fe13ac360e
  label: 1
  positive: p
  categories: codes
  missing: []  # "?" is a category
splice:
  urls:
    - https://raw.githubusercontent.com/nnikolaou/Cost-sensitive-Boosting-Tutorial/a11e38cf8123ae86230b48b516d73ab1b23f040e/Datasets/spliceM.mat
  sha256: c4b0120fe69bcecebcb5cc2552391be2518029883a2c4092d5609e69934897b6
  label: labels
  positive: 0  # exon to intron
waveform:
  urls:
    - https://raw.githubusercontent.com/nnikolaou/Cost-sensitive-Boosting-Tutorial/a11e38cf8123ae86230b48b516d73ab1b23f040e/Datasets/waveformM.mat
  sha256: bcc5d060553a079e3bfaad3f5e38adc0064ccee1106290666d63d86ddac58353
  label: labels
  positive: 1
musk2:
  urls:
    - https://raw.githubusercontent.com/nnikolaou/Cost-sensitive-Boosting-Tutorial/a11e38cf8123ae86230b48b516d73ab1b23f040e/Datasets/musk2.mat
  sha256: 5724b0d55ec9395da480f220314c391e4995d6fe626a71867a00c5a1688fd4ef
  label: labels
  positive: 1
