"""Boosting: one loop, the variants of its weight update, and its weak learners."""
