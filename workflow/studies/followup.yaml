# The protocol of Nikolaou et al. (2016), on all its 18 datasets. docs/replication.md says which
# choices of the preset are stated in that paper, and which one is inferred from its curves.
preset: reconstructed
class_balancing: false
split: {train: 0.375, validation: 0.375, test: 0.25}  # its supplement calibrates on half
datasets: [survival, liver, pima, heart, wdbc, sonar, semeion, parkinsons, ionosphere, congress,
  credit, landsat, krvskp, spambase, mushroom, splice, waveform, musk2]
methods: [adamec, cgada, csb0, csb1, csb2, adac1, adac2, adac3, adacost, adacost_beta2, asymada,
  csada, calibrated, calibrated_cgada, calibrated_asymada]
costs: [100, 50, 25, 20, 15, 10, 5, 2.5, 2, 1.5, 1,
  0.6666666667, 0.5, 0.4, 0.2, 0.1, 0.06666666667, 0.05, 0.04, 0.02, 0.01]

topic:
  title: Does the 2016 follow-up's advice survive, and do we get its numbers?
  background: >-
    Its advice is to calibrate one of the three variants that it finds sound: AdaMEC, CGAda or
    AsymAda. Calibrated AdaMEC is calibrated AdaBoost.
  planned: These pairs follow from that advice. They were chosen after the study had been run.

questions:
  - name: calibrating
    text: Does the 2016 advice survive, that AdaMEC, CGAda and AsymAda cost less once calibrated?
    metric: area
    pairs: [[calibrated, adamec], [calibrated_cgada, cgada], [calibrated_asymada, asymada]]
  - name: variants
    text: Is calibrated AdaBoost also cheaper than the other variants?
    metric: area
    pairs:
      - [calibrated, cgada]
      - [calibrated, asymada]
      - [calibrated, csb0]
      - [calibrated, csb1]
      - [calibrated, csb2]
      - [calibrated, adac1]
      - [calibrated, adac2]
      - [calibrated, adac3]
      - [calibrated, adacost]
      - [calibrated, adacost_beta2]
      - [calibrated, csada]
