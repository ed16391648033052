"""Choosing the blend, and testing the choice."""
