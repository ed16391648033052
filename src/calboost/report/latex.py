"""Tables for booktabs, in which every name stays text."""

import re
import textwrap

from calboost.report.view import Best, View

HEADING = 14  # letters to a line
PROSE_LINE = 100  # letters
FLOATS = 8  # LaTeX holds back only so many tables before it gives up
_ESCAPES = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # after a line's end, these two would be taken for its options
    "*": "{*}",
    "±": r"$\pm$",
    "β": r"$\beta$",
    "\N{EN DASH}": r"\textendash{}",
}
_TABLE = str.maketrans(_ESCAPES)


def text(plain: str) -> str:
    escaped = " ".join(plain.split()).translate(_TABLE)
    return re.sub("-(?=-)", "-{}", escaped)  # or two hyphens would become a dash


def paragraph(plain: str) -> str:
    lines = textwrap.wrap(text(plain), PROSE_LINE, break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines) + "\n"


def table(name: str, view: View) -> str:
    """One float, or several where it would not fit a page."""
    lines = [r"% Needs \usepackage{booktabs}."]
    for i, (head, *rows) in enumerate(view.parts()):
        if i == 0:
            caption = rf"\caption{{{text(view.caption)}}}\label{{tab:{name}}}"
        else:
            caption = r"\addtocounter{table}{-1}\caption{Continued.}"
            if i % FLOATS == 0:
                lines.append(r"\clearpage")
        middle = "r" * (len(head) - 2)
        last = r"p{0.3\linewidth}" if view.prose else "r"
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\small\setlength{\tabcolsep}{4pt}",
            caption,
            r"\smallskip",
            rf"\begin{{tabular}}{{l{middle}{last}}}",
            r"\toprule",
            _line([text(head[0]), *map(_heading, head[1:])]),
            r"\midrule",
            *(_line(list(map(_cell, row))) for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(plain: str) -> str:
    return rf"\textbf{{{text(plain)}}}" if isinstance(plain, Best) else text(plain)


def _heading(plain: str) -> str:
    """A long one takes two lines or more, so that it does not widen its column."""
    stack = r"\\".join(map(text, textwrap.wrap(plain, HEADING)))
    return rf"\shortstack[r]{{{stack}}}"
