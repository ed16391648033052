"""Figures, the page, LaTeX and terminal text. They read tables and never fit.

`comparison` has what every experiment shows. `replication` adds what is about the papers, and
`deciding` what is about a user's own table. `tables` and `contents` list what a run makes.
"""
