"""Tables for booktabs, in which every name stays text."""

import re
import textwrap

from calboost.report.views import Best, View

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


def _line(cells: list[str]) -> str:
    shown = (
        rf"\textbf{{{text(cell)}}}" if isinstance(cell, Best) else text(cell) for cell in cells
    )
    return " & ".join(shown) + r" \\"


def _head(cells: list[str]) -> str:
    """A long heading takes two lines or more, so that it does not widen its column."""
    stacks = (r"\\".join(map(text, textwrap.wrap(cell, 14))) for cell in cells[1:])
    return (
        " & ".join([text(cells[0]), *(rf"\shortstack[r]{{{stack}}}" for stack in stacks)]) + r" \\"
    )


def table(name: str, view: View) -> str:
    """One float, or several where it would not fit a page."""
    lines = [r"% Needs \usepackage{booktabs}."]
    for i, (head, *rows) in enumerate(view.parts()):
        last = r"p{0.3\linewidth}" if view.prose else "r"
        caption = rf"\caption{{{text(view.caption)}}}\label{{tab:{name}}}"
        lines += [
            *[r"\clearpage"] * (i > 0 and i % FLOATS == 0),
            r"\begin{table}[htbp]",
            r"\centering\small",
            r"\addtocounter{table}{-1}\caption{Continued.}" if i else caption,
            r"\smallskip",
            rf"\begin{{tabular}}{{l{'r' * (len(head) - 2)}{last}}}",
            *[r"\toprule", _head(head), r"\midrule", *map(_line, rows), r"\bottomrule"],
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
