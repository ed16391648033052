"""From a table's cells to arrays: its schema, checks and splits. Downloads too."""
