"""Made-up tables with free text."""

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS = 600

LANGUAGES = {  # words that mean nothing, those that raise the odds, those that lower them, a space
    "English": (
        "the a box came on time and we saw it later again",
        "broken late",
        "fine good",
        " ",
    ),
    "Russian": ("это был наш заказ вчера и снова мы ждали", "плохо брак", "хорошо рад", " "),
    "Hindi": ("यह हमारा सामान कल आया और फिर हमने देखा", "खराब टूटा", "अच्छा बढ़िया", " "),
    "Chinese": ("我 们 的 货 昨 天 到 了 又 看 见 它", "坏 差", "好 棒", ""),
    "emoji": ("the a box came on time and we saw it later again", "😡 👎", "😀 👍", " "),
}


def messages(rows=ROWS, language="English", effect=1.5, seed=0):
    rng = np.random.RandomState(seed)
    *lists, space = LANGUAGES[language]
    idle, raising, lowering = map(str.split, lists)
    words = rng.choice(idle + raising + lowering, (rows, 8))
    lean = np.isin(words, raising).sum(axis=1) - np.isin(words, lowering).sum(axis=1)
    x = rng.randn(rows).round(2)
    y = (rng.rand(rows) < expit(effect * lean + x / 2)).astype(int)
    return pd.DataFrame({"x": x, "note": list(map(space.join, words)), "y": y})
