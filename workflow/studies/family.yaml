# Every built-in method, and the baselines that the paper lacks.
class_balancing: false
methods: all
