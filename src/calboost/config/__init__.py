"""Reading and validating config.yaml; docs/config.md describes its keys."""
