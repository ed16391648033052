"""Tables for booktabs, in which every name stays text."""

import math
import re
import textwrap
from collections.abc import Callable

from calboost.report.view import MOST_ROWS, Best, Grid, View

# Widths in points. Those of letters are no less than Computer Modern's at \small.
LINE = 345  # of an A4 article
GAP = 8  # between two columns
LEAST_NAMES = 85  # that the first column keeps, if its names need as much
PROSE = 80  # of a last column of words
WIDTHS = {"mw%±": 7.8, "MW…": 10.0, " .,:;'()il|!": 3.2}
CAPITAL = 7.2
LETTER = 4.9
BOLD = 1.16
HEADING = 12  # letters to a line
LONGEST_WORD = 13  # letters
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
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "\N{EN DASH}": r"\textendash{}",
}
_TABLE = str.maketrans(_ESCAPES)


def text(plain: str) -> str:
    escaped = " ".join(plain.split()).translate(_TABLE)
    return re.sub("-(?=-)", "-{}", escaped)  # or two hyphens would become a dash


def paragraph(plain: str) -> str:
    lines = textwrap.wrap(text(plain), PROSE_LINE, break_long_words=False, break_on_hyphens=False)
    return "\n".join([r"\begin{sloppypar}", *lines, r"\end{sloppypar}"]) + "\n"


def table(name: str, view: View) -> str:
    """One float, or several where it would not fit a page."""
    lines = [r"% Needs \usepackage{booktabs}."]
    for i, (head, *rows) in enumerate(_parts_that_fit(view)):
        if i == 0:
            caption = rf"\caption{{{text(view.caption)}}}\label{{tab:{name}}}"
        else:
            caption = r"\addtocounter{table}{-1}\caption{Continued.}"
            if i % FLOATS == 0:
                lines.append(r"\clearpage")
        names, *widths = _widths(view, [head, *rows])
        taken = sum(widths) + GAP * len(widths)
        columns = ["l" if names + taken <= LINE else rf"p{{\dimexpr\linewidth-{taken:.0f}pt}}"]
        columns += [f"p{{{PROSE}pt}}" if _is_prose(view, title) else "r" for title in head[1:]]
        lines += [
            r"\begin{table}[htbp]",
            rf"\centering\small\setlength{{\tabcolsep}}{{{GAP // 2}pt}}",
            caption,
            r"\smallskip",
            rf"\begin{{tabular}}{{@{{}}{''.join(columns)}@{{}}}}",
            r"\toprule",
            _line(head, columns, _heading),
            r"\midrule",
            *(_line(row, columns, _cell) for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _parts_that_fit(view: View) -> list[Grid]:
    """With as many columns as leave the names their room. Names that wrap make a page fill up."""
    for columns in range(view.columns, 0, -1):
        parts = view._replace(columns=columns).parts()
        widths = [_widths(view, part) for part in parts]
        room = min((LINE - sum(rest) - GAP * len(rest) for _, *rest in widths), default=LINE)
        names = max((first for first, *_ in widths), default=0)
        if room >= min(names, LEAST_NAMES):
            break
    lines_each = max(1, math.ceil(names / max(room, LEAST_NAMES)))
    return view._replace(columns=columns).parts(MOST_ROWS // lines_each)


def _is_prose(view: View, title: str) -> bool:
    return view.prose and title == view.head[-1]


def _widths(view: View, grid: Grid) -> list[float]:
    widths = [max(_width(row[0]) for row in grid)]
    for title, *cells in list(zip(*grid))[1:]:
        widest = max(map(_width, [*textwrap.wrap(title, HEADING), *cells]))
        widths.append(PROSE if _is_prose(view, title) else widest)
    return widths


def _width(plain: str) -> float:
    total = 0.0
    for letter in plain:
        usual = CAPITAL if letter.isupper() else LETTER
        total += next((width for some, width in WIDTHS.items() if letter in some), usual)
    return total * BOLD if isinstance(plain, Best) else total


def _line(row: list[str], columns: list[str], in_a_number_column: Callable[[str], str]) -> str:
    cells = []
    for plain, column in zip(row, columns):
        if column == "r":
            cells.append(in_a_number_column(plain))
        elif column == "l":
            cells.append(text(plain))
        else:
            cells.append(rf"\raggedright {_breakable(plain)}")
    end = r"\tabularnewline" if columns[-1] != "r" else r"\\"
    return f"{' & '.join(cells)} {end}"


def _breakable(plain: str) -> str:
    """A long word, such as a name with underscores, may go on in the next line."""
    words = (textwrap.wrap(word, LONGEST_WORD) for word in plain.split())
    return " ".join(r"\allowbreak{}".join(map(text, pieces)) for pieces in words)


def _cell(plain: str) -> str:
    return rf"\textbf{{{text(plain)}}}" if isinstance(plain, Best) else text(plain)


def _heading(plain: str) -> str:
    """A long one takes two lines or more, so that it does not widen its column."""
    stack = r"\\".join(map(text, textwrap.wrap(plain, HEADING)))
    return rf"\shortstack[r]{{{stack}}}"
