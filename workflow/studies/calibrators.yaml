# Which calibrator makes AdaBoost cheapest, and from how many calibration rows on? It is the paper's
# experiment on the follow-up's 18 datasets. All the methods share one ensemble in each repeat.
class_balancing: false
split: {train: 0.375, validation: 0.375, test: 0.25}  # the follow-up's, which holds more rows out
internal: {train_on_validation: false}
datasets: [survival, liver, pima, heart, wdbc, sonar, semeion, parkinsons, ionosphere, congress,
  credit, landsat, krvskp, spambase, mushroom, splice, waveform, musk2]
baseline: calibrated

methods:
  - {name: calibrated, label: Platt, sweep: &rows {calibration_rows: [10, 20, 50, 100, 200, 500]}}
  - {name: isotonic, label: Isotonic, calibration: isotonic, sweep: *rows}
  - {name: beta, label: Beta, calibration: beta, sweep: *rows}
  - {name: venn_abers, label: Venn-Abers, calibration: venn_abers, sweep: *rows}
  - {name: logistic_correction, label: Logistic correction, calibration: logistic_correction}
  - {name: adamec, label: Uncalibrated}

topic:
  title: Which calibrator makes AdaBoost cheapest?
  background: >-
    AdaBoost is a weighted vote of many simple rules. A calibrator turns that vote into a
    probability, which is then cut at 1/(1+c). Nikolaou and Brown (2015) use Platt scaling. Here
    every calibrator is given the same ensemble and the same held-out rows: all of them, or only so
    many. A dataset takes part at a number of rows only if it holds that many out.
  planned: These pairs were committed before the study was first run in full.

questions:
  - name: all_rows
    text: With all the held-out rows, is another calibrator cheaper than Platt scaling?
    pairs:
      - [isotonic, calibrated]
      - [beta, calibrated]
      - [venn_abers, calibrated]
      - [logistic_correction, calibrated]
  - name: isotonic
    text: Is isotonic regression cheaper than Platt scaling, on as many rows?
    pairs:
      - [isotonic@calibration_rows=10, calibrated@calibration_rows=10]
      - [isotonic@calibration_rows=20, calibrated@calibration_rows=20]
      - [isotonic@calibration_rows=50, calibrated@calibration_rows=50]
      - [isotonic@calibration_rows=100, calibrated@calibration_rows=100]
      - [isotonic@calibration_rows=200, calibrated@calibration_rows=200]
      - [isotonic@calibration_rows=500, calibrated@calibration_rows=500]
  - name: beta
    text: Is beta calibration cheaper than Platt scaling, on as many rows?
    pairs:
      - [beta@calibration_rows=10, calibrated@calibration_rows=10]
      - [beta@calibration_rows=20, calibrated@calibration_rows=20]
      - [beta@calibration_rows=50, calibrated@calibration_rows=50]
      - [beta@calibration_rows=100, calibrated@calibration_rows=100]
      - [beta@calibration_rows=200, calibrated@calibration_rows=200]
      - [beta@calibration_rows=500, calibrated@calibration_rows=500]
  - name: venn_abers
    text: Is Venn-Abers cheaper than Platt scaling, on as many rows?
    pairs:
      - [venn_abers@calibration_rows=10, calibrated@calibration_rows=10]
      - [venn_abers@calibration_rows=20, calibrated@calibration_rows=20]
      - [venn_abers@calibration_rows=50, calibrated@calibration_rows=50]
      - [venn_abers@calibration_rows=100, calibrated@calibration_rows=100]
      - [venn_abers@calibration_rows=200, calibrated@calibration_rows=200]
      - [venn_abers@calibration_rows=500, calibrated@calibration_rows=500]
  - name: uncalibrated
    text: Is Platt scaling on few rows cheaper than not calibrating?
    pairs:
      - [calibrated@calibration_rows=10, adamec]
      - [calibrated@calibration_rows=20, adamec]
      - [calibrated@calibration_rows=50, adamec]
      - [calibrated@calibration_rows=100, adamec]
      - [calibrated@calibration_rows=200, adamec]
      - [calibrated@calibration_rows=500, adamec]
  - name: no_rows
    text: Is it cheaper than the logistic correction, which needs no rows?
    pairs:
      - [calibrated@calibration_rows=10, logistic_correction]
      - [calibrated@calibration_rows=20, logistic_correction]
      - [calibrated@calibration_rows=50, logistic_correction]
      - [calibrated@calibration_rows=100, logistic_correction]
      - [calibrated@calibration_rows=200, logistic_correction]
      - [calibrated@calibration_rows=500, logistic_correction]
