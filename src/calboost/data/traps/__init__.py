"""Signs that a result would be too good or otherwise wrong, with a module for each kind.

`table.py` lists them. data/guard.py avoids them for `compare`, and a study is only warned.
"""
