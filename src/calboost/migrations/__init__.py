"""Opening what earlier releases stored. All that the rest of calboost knows of them is here.

| Format | Models | Configs, results, references and pickles |
|---|---|---|
| 1 | 34b1a4d | 2799b5a |
| 2 | between releases | 34b1a4d and 0e803cf |
| 3 | 0e803cf | |
"""
