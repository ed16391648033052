# What the paper leaves open, one choice at a time. Keys under `internal` may change in any release.
class_balancing: false
variations:
  stumps: {learner: stump}
  random_feature: {internal: {random_feature: true}}
  start_from_costs: {internal: {start_2016: true}}
  adac2_stops: {internal: {adac2_stops: true}}
  all_train_on_half: {internal: {train_on_validation: false}}
  one_undersample: {internal: {one_undersample: true}}
  unstratified: {internal: {stratify: false}}
  rounds_10: {rounds: 10}
  rounds_40: {rounds: 40}
  rounds_300: {rounds: 300}
