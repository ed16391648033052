"""Reading and validating config.yaml; docs/reference/keys.md describes its keys."""
