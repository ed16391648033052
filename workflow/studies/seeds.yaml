# The reconstruction under ten seeds that played no part in choosing it.
preset: reconstructed
class_balancing: false
variations:
  seed_101: {seed: 101}
  seed_102: {seed: 102}
  seed_103: {seed: 103}
  seed_104: {seed: 104}
  seed_105: {seed: 105}
  seed_106: {seed: 106}
  seed_107: {seed: 107}
  seed_108: {seed: 108}
  seed_109: {seed: 109}
  seed_110: {seed: 110}
