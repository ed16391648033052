# Does rebalancing help? KEEL's 44 imbalanced sets, in five folds.
# docs/reference/statistics.md has the rule that answers each question below.
# No default of the blend was chosen on these sets.
class_balancing: false
balance: none
split: {folds: 5}
repeats: 1
learner: stump  # as in RUSBoost and EasyEnsemble
costs: [2, 5, 10, skew]
metrics: [average_precision, mcc, balanced_accuracy, g_mean]
mirrors: [data/mirror, ../shared/keel]

topic:
  title: Does rebalancing help?
  background: >-
    Where positives are rare, it is usual to rebalance: to resample or reweight the rows until the
    classes are equal. Such a model can keep its own cut, or have its probability corrected to the
    real share of positives and cut at 1/(1+c). Nikolaou and Brown (2015) advise calibrating
    instead: training on the rows as they are, fitting the probabilities to held-out rows, and
    cutting them at 1/(1+c). Here each of six ways to rebalance is set against its own learner
    without it. Each side of a pair is one model of all the training rows, except where averaging
    is the question.
  planned: >-
    These pairs were committed before they were run. Earlier ones, which set single models against
    averaged ones, had been run on the same datasets.

# Four learners, and six ways to rebalance them. Each of the ten decides in three ways: by itself,
# by its probability, and calibrated. With `refit`, all three are the same model.
methods:
  - adaboost
  - {name: adaboost_cut, label: "AdaBoost (cut)", calibration: logistic_correction}
  - {name: adaboost_calibrated, label: "AdaBoost (calibrated)", calibration: platt, cv: 5,
     refit: true}
  - {name: adaboost_balanced, label: Balanced AdaBoost, start: balanced}
  - {name: adaboost_balanced_corrected, label: "Balanced AdaBoost (corrected)", start: balanced,
     calibration: logistic_correction}
  - {name: adaboost_balanced_calibrated, label: "Balanced AdaBoost (calibrated)", start: balanced,
     calibration: platt, cv: 5, refit: true}

  # RUSBoost without its sampler is this AdaBoost. So is EasyEnsemble, whose ten would be alike.
  # Three folds calibrate a library's classifier, since five would take the study past its time.
  - {name: sklearn_adaboost, label: scikit-learn AdaBoost, decide: own,
     estimator: &adaboost sklearn.ensemble.AdaBoostClassifier}
  - {name: sklearn_adaboost_cut, label: "scikit-learn AdaBoost (cut)", decide: threshold,
     estimator: *adaboost}
  - {name: sklearn_adaboost_calibrated, label: "scikit-learn AdaBoost (calibrated)",
     estimator: *adaboost, <<: &calibrated {calibration: platt, cv: 3, refit: true}}
  - {name: rusboost, label: RUSBoost, decide: own,
     estimator: &rusboost imblearn.ensemble.RUSBoostClassifier}
  - {name: rusboost_corrected, label: "RUSBoost (corrected)", decide: rebalanced,
     estimator: *rusboost}
  - {name: rusboost_calibrated, label: "RUSBoost (calibrated)", estimator: *rusboost,
     <<: *calibrated}
  - {name: easy, label: EasyEnsemble, decide: own,
     estimator: &easy imblearn.ensemble.EasyEnsembleClassifier}
  - {name: easy_corrected, label: "EasyEnsemble (corrected)", decide: rebalanced, estimator: *easy}
  - {name: easy_calibrated, label: "EasyEnsemble (calibrated)", estimator: *easy, <<: *calibrated}

  - {name: plain_forest, label: Forest, decide: own,
     estimator: &plain_forest sklearn.ensemble.RandomForestClassifier}
  - {name: plain_forest_cut, label: "Forest (cut)", estimator: *plain_forest}
  - {name: plain_forest_calibrated, label: "Forest (calibrated)", estimator: *plain_forest,
     <<: *calibrated}
  - {name: forest, label: Balanced forest, decide: own,
     estimator: &forest imblearn.ensemble.BalancedRandomForestClassifier}
  - {name: forest_corrected, label: "Balanced forest (corrected)", decide: rebalanced,
     estimator: *forest}
  - {name: forest_calibrated, label: "Balanced forest (calibrated)", estimator: *forest,
     <<: *calibrated}

  - {name: boosting_own, label: Boosting, decide: own,
     estimator: &boosting sklearn.ensemble.HistGradientBoostingClassifier}
  - {name: boosting, label: "Boosting (cut)", estimator: *boosting}
  - {name: boosting_calibrated, label: "Boosting (calibrated)", estimator: *boosting,
     <<: *calibrated}
  # SMOTE's usual five neighbours would fail on the sets that train on four or five positives.
  - name: boosting_smote
    label: SMOTE boosting
    decide: own
    <<: &smote
      estimator: imblearn.pipeline.Pipeline
      params:
        steps:
          - [smote, {estimator: imblearn.over_sampling.SMOTE, params: {k_neighbors: 3}}]
          - [boosting, {estimator: *boosting}]
  - {name: boosting_smote_corrected, label: "SMOTE boosting (corrected)", decide: rebalanced,
     <<: *smote}
  - {name: boosting_smote_calibrated, label: "SMOTE boosting (calibrated)",
     <<: [*smote, *calibrated]}
  - {name: boosting_weighted, label: Weighted boosting, decide: own,
     <<: &weighted {estimator: *boosting, params: {class_weight: balanced}}}
  - {name: boosting_weighted_corrected, label: "Weighted boosting (corrected)", decide: rebalanced,
     <<: *weighted}
  - {name: boosting_weighted_calibrated, label: "Weighted boosting (calibrated)",
     <<: [*weighted, *calibrated]}

  # The same folds as above, with their models averaged.
  - calibrated_cv
  - {name: boosting_averaged, label: "Boosting (cross-fitted)", estimator: *boosting,
     calibration: platt, cv: 3}

  - calibrated
  - adac2
  # It picks its c on a third of its rows, by what that costs at the true c, and then trains on them
  # all. AdaC2 multiplies by c in every round, so most of the values to try are near 1.
  - name: adac2_tuned
    label: "AdaC2 (c tuned)"
    estimator: sklearn.model_selection.GridSearchCV
    params:
      estimator: {estimator: calboost.CostBoostClassifier, params: {method: adac2, learner: stump}}
      param_grid: {cost_ratio: [1, 1.02, 1.05, 1.1, 1.25, 1.5, 2, 5, 10]}
      scoring: &cost {estimator: calboost.average_cost_scorer}
      cv:
        estimator: sklearn.model_selection.StratifiedShuffleSplit
        params: {n_splits: 1, test_size: 0.33, random_state: 0}
    cost_parameter: scoring__cost_ratio
  - name: boosting_tuned
    label: "Boosting (tuned threshold)"
    estimator: sklearn.model_selection.TunedThresholdClassifierCV
    params: {estimator: {estimator: *boosting}, scoring: *cost, cv: 3}
    cost_parameter: scoring__cost_ratio
  - calibrated_blend

questions:
  # In these three, a pair differs only in whether it rebalances.
  - name: rebalancing_alone
    text: Does rebalancing help a learner that ignores the costs?
    pairs:
      - [adaboost_balanced, adaboost]
      - [rusboost, sklearn_adaboost]
      - [easy, sklearn_adaboost]
      - [forest, plain_forest]
      - [boosting_smote, boosting_own]
      - [boosting_weighted, boosting_own]
  - name: rebalancing_cut
    text: Does it help one whose probability is cut at 1/(1+c)?
    pairs:
      - [adaboost_balanced_corrected, adaboost_cut]
      - [rusboost_corrected, sklearn_adaboost_cut]
      - [easy_corrected, sklearn_adaboost_cut]
      - [forest_corrected, plain_forest_cut]
      - [boosting_smote_corrected, boosting]
      - [boosting_weighted_corrected, boosting]
  - name: rebalancing_calibrated
    text: Does it help one that is calibrated?
    pairs:
      - [adaboost_balanced_calibrated, adaboost_calibrated]
      - [rusboost_calibrated, sklearn_adaboost_calibrated]
      - [easy_calibrated, sklearn_adaboost_calibrated]
      - [forest_calibrated, plain_forest_calibrated]
      - [boosting_smote_calibrated, boosting_calibrated]
      - [boosting_weighted_calibrated, boosting_calibrated]
  # In these three, it differs only in which of the two remedies it takes.
  - name: rebalancing
    text: Is rebalancing cheaper than calibrating the same learner?
    pairs: &remedies
      - [adaboost_balanced, adaboost_calibrated]
      - [adaboost_balanced_corrected, adaboost_calibrated]
      - [rusboost, sklearn_adaboost_calibrated]
      - [rusboost_corrected, sklearn_adaboost_calibrated]
      - [easy, sklearn_adaboost_calibrated]
      - [easy_corrected, sklearn_adaboost_calibrated]
      - [forest, plain_forest_calibrated]
      - [forest_corrected, plain_forest_calibrated]
      - [boosting_smote, boosting_calibrated]
      - [boosting_smote_corrected, boosting_calibrated]
      - [boosting_weighted, boosting_calibrated]
      - [boosting_weighted_corrected, boosting_calibrated]
  - name: rebalancing_at_skew
    text: Is it cheaper at c = the skew, which its own cut is made for?
    at: skew
    pairs: *remedies
  - name: probabilities
    text: Does it give better probabilities than calibrating, once they are corrected?
    metric: brier
    pairs:
      - [adaboost_balanced_corrected, adaboost_calibrated]
      - [rusboost_corrected, sklearn_adaboost_calibrated]
      - [easy_corrected, sklearn_adaboost_calibrated]
      - [forest_corrected, plain_forest_calibrated]
      - [boosting_smote_corrected, boosting_calibrated]
      - [boosting_weighted_corrected, boosting_calibrated]
  - name: probabilities_untouched
    text: Does it improve the learner's own probabilities, if they are not corrected?
    metric: brier
    pairs:  # uncalibrated AdaBoost of our own gives none
      - [rusboost, sklearn_adaboost]
      - [easy, sklearn_adaboost]
      - [forest, plain_forest]
      - [boosting_smote, boosting_own]
      - [boosting_weighted, boosting_own]
  - name: averaging
    text: Is a calibrated learner cheaper if its folds' models are averaged?
    pairs: [[calibrated_cv, adaboost_calibrated], [boosting_averaged, boosting_calibrated]]
  - name: true_cost
    text: Is AdaC2 at the true c cheaper than calibrated AdaBoost?
    pairs: [[adac2, adaboost_calibrated]]
  - name: tuned_cost
    text: Is AdaC2 cheaper than calibrated AdaBoost when its c may vary?
    pairs: [[adac2_tuned, adaboost_calibrated]]

# The addresses have not been tried against the live sites. The credit is in
# docs/reference/datasets.md.
datasets:
  abalone19:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/abalone19.zip#abalone19.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/_abalone19/abalone19.zip#abalone19.dat
    sha256: 6aa5b1ffd05eb4c8c74bb07e6bab248cdb4fc327f5f62bb77339097e92bc76fa
    source: abalone
    positive: positive
  abalone9-18:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/abalone9-18.zip#abalone9-18.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/_abalone9-18/abalone9-18.zip#abalone9-18.dat
    sha256: 061b0ff6b94bfce3a914bfcb157aad64209cd139a1b77f90445feb97ee0dfcb9
    source: abalone
    positive: positive
  ecoli-0-1-3-7_vs_2-6:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/ecoli-0-1-3-7_vs_2-6.zip#ecoli-0-1-3-7_vs_2-6.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/ecoli-0-1-3-7_vs_2-6/ecoli-0-1-3-7_vs_2-6.zip#ecoli-0-1-3-7_vs_2-6.dat
    sha256: 9e866757048d2fb175c16bb809eb9ca02901b0ec395950acaa47c94c01cc5e95
    source: ecoli
    positive: positive
  ecoli-0_vs_1:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/ecoli-0_vs_1.zip#ecoli-0_vs_1.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/ecoli-0_vs_1/ecoli-0_vs_1.zip#ecoli-0_vs_1.dat
    sha256: 543a111a0d20db7bcbefc92b19ca09bb08dc8aff873c882ca5a5b1c8f19de42c
    source: ecoli
    positive: positive
  ecoli1:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/ecoli1.zip#ecoli1.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/ecoli1/ecoli1.zip#ecoli1.dat
    sha256: db97bb70273d5d6eb21e036f3f2d7100ef22e44afed8a35026e4b246915f7516
    source: ecoli
    positive: positive
  ecoli2:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/ecoli2.zip#ecoli2.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/ecoli2/ecoli2.zip#ecoli2.dat
    sha256: 0fd2a70626e5361c9676ce80088c501c865320195396434e175e1f0c555d044a
    source: ecoli
    positive: positive
  ecoli3:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/ecoli3.zip#ecoli3.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/ecoli3/ecoli3.zip#ecoli3.dat
    sha256: 1316077f98ffb7044d0381d947b6955662cce574ac436bbb17979a710427154b
    source: ecoli
    positive: positive
  ecoli4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/ecoli4.zip#ecoli4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/ecoli4/ecoli4.zip#ecoli4.dat
    sha256: 1890c32ba2550cfe106d0524ebf6a42c2b50730f6521bd4f22eb58e7bda86bcb
    source: ecoli
    positive: positive
  glass-0-1-2-3_vs_4-5-6:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/glass-0-1-2-3_vs_4-5-6.zip#glass-0-1-2-3_vs_4-5-6.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/glass-0-1-2-3_vs_4-5-6/glass-0-1-2-3_vs_4-5-6.zip#glass-0-1-2-3_vs_4-5-6.dat
    sha256: 67552176e09a3c980ad1c6a2140aba5375b94a6180095fa0632ea168c58bd955
    source: glass
    positive: positive
  glass-0-1-6_vs_2:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/glass-0-1-6_vs_2.zip#glass-0-1-6_vs_2.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/glass-0-1-6_vs_2/glass-0-1-6_vs_2.zip#glass-0-1-6_vs_2.dat
    sha256: 94a09ccf8d42935097d944dc13c9e70009be575e7c8bc1f0e7ded8d1bd9a06c8
    source: glass
    positive: positive
  glass-0-1-6_vs_5:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/glass-0-1-6_vs_5.zip#glass-0-1-6_vs_5.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/glass-0-1-6_vs_5/glass-0-1-6_vs_5.zip#glass-0-1-6_vs_5.dat
    sha256: a2feae460985188845a3757965c62a2fdd55f7a235a7f899263403584527d616
    source: glass
    positive: positive
  glass0:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/glass0.zip#glass0.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/glass0/glass0.zip#glass0.dat
    sha256: e3e736f0f60442e3bd923a0ccd16aa23d19990622d69ebcf00b15701a81fe135
    source: glass
    positive: positive
  glass1:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/glass1.zip#glass1.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/glass1/glass1.zip#glass1.dat
    sha256: 21d3e8df93962d87a99561235d4281d3f3120a2beba7a2805b343063a7068c9d
    source: glass
    positive: positive
  glass2:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/glass2.zip#glass2.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/glass2/glass2.zip#glass2.dat
    sha256: fbd0d18da3748dc5eea32d1d049e775b934992e115deacf597b088f8e1efbee3
    source: glass
    positive: positive
  glass4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/glass4.zip#glass4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/glass4/glass4.zip#glass4.dat
    sha256: b78de8acd826471d03101077a3c6b3d476100291fa52738b9d1e1abba774609c
    source: glass
    positive: positive
  glass5:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/glass5.zip#glass5.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/glass5/glass5.zip#glass5.dat
    sha256: ae8b7291313b43d47eab133539b5e7f0168710d3e798f3e74984af6abb4e58da
    source: glass
    positive: positive
  glass6:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/glass6.zip#glass6.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/glass6/glass6.zip#glass6.dat
    sha256: aab1a0cc86ccb6ce766034eb915756698748b58e8164e6b0f663b13290668dee
    source: glass
    positive: positive
  haberman:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/haberman.zip#haberman.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_haberman/haberman.zip#haberman.dat
    sha256: 68e2c4726eed6c99f219714220f6917cf38f7d9291a54e244a65c8bfb71d27a6
    source: haberman
    positive: positive
  iris0:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/iris0.zip#iris0.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/iris0/iris0.zip#iris0.dat
    sha256: 00e3a4a26a260caafaea1b886bb80c79b1d54b289a7366793debdb32a66e5bbe
    source: iris
    positive: positive
  new-thyroid1:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/new-thyroid1.zip#new-thyroid1.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/new-thyroid1/new-thyroid1.zip#new-thyroid1.dat
    sha256: bff6e1e9851878786f5c0581b5c79a36fe806a136b27908ebf298aab0e4ad7ee
    source: new-thyroid
    positive: positive
  new-thyroid2:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/new-thyroid2.zip#newthyroid2.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/new-thyroid2/new-thyroid2.zip#newthyroid2.dat
    sha256: 1a30b2a0b3f9436e7ee53bab70617d86e49aa21457a2e79ea35864b524c3c929
    source: new-thyroid
    positive: positive
  page-blocks-1-3_vs_4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/page-blocks-1-3_vs_4.zip#page-blocks-1-3_vs_4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/page-blocks-1-3_vs_4/page-blocks-1-3_vs_4.zip#page-blocks-1-3_vs_4.dat
    sha256: f0d1a3d48e927b77babc1049aae0733211852454f63fc1db5e8e0e0cfc00fd99
    source: page-blocks
    positive: positive
  page-blocks0:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/page-blocks0.zip#page-blocks0.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_page-blocks0/page-blocks0.zip#page-blocks0.dat
    sha256: c46bf830740d44bf8d4042b1679424857bcfd770568d2c250f92a91a12d425b2
    source: page-blocks
    positive: positive
  pima:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/pima.zip#pima.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/pima/pima.zip#pima.dat
    sha256: bc102136cd19de85c8affa7e87a22b2acab02cbc820214f94fe914d1532da932
    source: pima
    positive: positive
  segment0:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/segment0.zip#segment0.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_segment0/segment0.zip#segment0.dat
    sha256: 687eba2ccc7abb653b902b2885a8c6761fcf30d86d6f978270828ab1c77678df
    source: segment
    positive: positive
  shuttle-c0-vs-c4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/shuttle-c0-vs-c4.zip#shuttle-c0-vs-c4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/shuttle-c0-vs-c4/shuttle-c0-vs-c4.zip#shuttle-c0-vs-c4.dat
    sha256: 0299726856d33936acb0a6568afb8fbf370881f194715eb3e13c648eb3c43619
    source: shuttle
    positive: positive
  shuttle-c2-vs-c4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/shuttle-c2-vs-c4.zip#shuttle-c2-vs-c4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/shuttle-c2-vs-c4/shuttle-c2-vs-c4.zip#shuttle-c2-vs-c4.dat
    sha256: 2e78d8ed0b68d64a000454e239ea89ed77e81e65aef89ef0ea182498810da39e
    source: shuttle
    positive: positive
  vehicle0:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/vehicle0.zip#vehicle0.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_vehicle0/vehicle0.zip#vehicle0.dat
    sha256: e43bd1de76febca9053f4de90c65a10cdf7bd4f61193d1405305fa5ecebab058
    source: vehicle
    positive: positive
  vehicle1:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/vehicle1.zip#vehicle1.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_vehicle1/vehicle1.zip#vehicle1.dat
    sha256: 737e5ca08e5391c7eb3a576d833304b963daf435c49607808bf5413d24e2ae3e
    source: vehicle
    positive: positive
  vehicle2:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/vehicle2.zip#vehicle2.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_vehicle2/vehicle2.zip#vehicle2.dat
    sha256: 42114607da36005b31a9f66244bb148d03f35895dc8015241b4c902b3e30689e
    source: vehicle
    positive: positive
  vehicle3:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/vehicle3.zip#vehicle3.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/_vehicle3/vehicle3.zip#vehicle3.dat
    sha256: ea0b8e0d0d887584a8a22066fb47aa5c22755f5c1f8c403209acad5d48affeda
    source: vehicle
    positive: positive
  vowel0:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/vowel0.zip#vowel0.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/vowel0/vowel0.zip#vowel0.dat
    sha256: 478dab0fcc87f8932e9481af3dd66dfa99601ba8b72c49d2525cba04b7f6cf76
    source: vowel
    positive: positive
  wisconsin:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/wisconsin.zip#wisconsin.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/wisconsin/wisconsin.zip#wisconsin.dat
    sha256: c399588753fd39d066bbf407b0803630bd6eacd508d7fd0b92e364ddc4071681
    source: wisconsin
    positive: positive
  yeast-0-5-6-7-9_vs_4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast-0-5-6-7-9_vs_4.zip#yeast-0-5-6-7-9_vs_4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast-0-5-6-7-9_vs_4/yeast-0-5-6-7-9_vs_4.zip#yeast-0-5-6-7-9_vs_4.dat
    sha256: 8ea9fbf9bb4a997ec2d148e6824446e09c6fddde9adc4c1c1b708e17260d01e7
    source: yeast
    positive: positive
  yeast-1-2-8-9_vs_7:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast-1-2-8-9_vs_7.zip#yeast-1-2-8-9_vs_7.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast-1-2-8-9_vs_7/yeast-1-2-8-9_vs_7.zip#yeast-1-2-8-9_vs_7.dat
    sha256: dd745b0cf0c61f035f362d5cc7a57c84a422f3029c18f20db2b6caa548f32237
    source: yeast
    positive: positive
  yeast-1-4-5-8_vs_7:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast-1-4-5-8_vs_7.zip#yeast-1-4-5-8_vs_7.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast-1-4-5-8_vs_7/yeast-1-4-5-8_vs_7.zip#yeast-1-4-5-8_vs_7.dat
    sha256: 57bfaa9e7eae3a0f6c836973e17e98bd19840d4fd6269abc4405583a0358ab21
    source: yeast
    positive: positive
  yeast-1_vs_7:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast-1_vs_7.zip#yeast-1_vs_7.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast-1_vs_7/yeast-1_vs_7.zip#yeast-1_vs_7.dat
    sha256: f0df386fd07cdc1a6e90f51308fdbc96fdd64378625e52e942aca2599e5d2d18
    source: yeast
    positive: positive
  yeast-2_vs_4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast-2_vs_4.zip#yeast-2_vs_4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast-2_vs_4/yeast-2_vs_4.zip#yeast-2_vs_4.dat
    sha256: 7c0a3b9a5b1e44e0f2492e65d497b0e6c61faa924a15e4abf9a086d7791969d4
    source: yeast
    positive: positive
  yeast-2_vs_8:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast-2_vs_8.zip#yeast-2_vs_8.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast-2_vs_8/yeast-2_vs_8.zip#yeast-2_vs_8.dat
    sha256: 5df9554d20257d198cc1f8a3d91adadfc3b2cc5db15afb16bbcff4ab07851e9a
    source: yeast
    positive: positive
  yeast1:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/yeast1.zip#yeast1.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/yeast1/yeast1.zip#yeast1.dat
    sha256: 52ddd9e099eb4bed478430eec046332b53f5e574605e924b301cc1a4c35f4120
    source: yeast
    positive: positive
  yeast3:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRlowerThan9/yeast3.zip#yeast3.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRlowerThan9/yeast3/yeast3.zip#yeast3.dat
    sha256: fda5bea98b4891a3320d02394d11c691eca642cc5cd72e7a206c2cf9cae6092e
    source: yeast
    positive: positive
  yeast4:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast4.zip#yeast4.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast4/yeast4.zip#yeast4.dat
    sha256: 2e50d1b43c97875d2071859428d718487086e695a1a6ec559336ccadb40c1ff0
    source: yeast
    positive: positive
  yeast5:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast5.zip#yeast5.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast5/yeast5.zip#yeast5.dat
    sha256: 6c130fd581a617e8600712f633641cd2107a1f5f7f2132c43dea89f2868072a7
    source: yeast
    positive: positive
  yeast6:
    urls:
      - https://sci2s.ugr.es/keel/keel-dataset/datasets/imbalanced/imb_IRhigherThan9p1/yeast6.zip#yeast6.dat
      - https://raw.githubusercontent.com/xehivs/folk/4e6a0512f57aefea03478d93b15779b2b8e180fc/datasets/imb_IRhigherThan9p1/yeast6/yeast6.zip#yeast6.dat
    sha256: 8a245638352ce0ff018b729dfb5ce48c3323653df41ae305093eecd38cb2c4cf
    source: yeast
    positive: positive
