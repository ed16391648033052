# What the authors probably ran, as docs/replication.md works it out.
preset: reconstructed
class_balancing: false
