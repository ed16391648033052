"""What a figure is, and the step that draws one. report/contents.py lists them.

Planning a run imports them all, so matplotlib, which is slow, waits until they draw.
"""

import logging
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from calboost.core.errors import listing
from calboost.evaluation.experiment import Experiment
from calboost.evaluation.results import Results
from calboost.report import style
from calboost.support.files import Plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DOTS_PER_INCH = 220
COMPRESSION = 3  # of a PNG. The usual 6 takes twice as long, for a file that is 5% smaller
log = logging.getLogger(__name__)

Draw = Callable[[Results], list["Figure"]]  # its pages
Caption = str | Callable[[Results], str]  # a function, where what is drawn depends on the run


class Drawing(NamedTuple):
    name: str
    draw: Draw
    title: str
    caption: Caption

    def caption_for(self, results: Results) -> str:
        return self.caption if isinstance(self.caption, str) else self.caption(results)

    def files(self, results: Results) -> dict[str, bytes]:
        """One PDF, and a PNG of each page. No date goes in, so a figure's bytes do not vary."""
        from matplotlib.backends.backend_pdf import PdfPages

        with style.journal_style():
            pages = self.draw(results)
            with PdfPages(whole := BytesIO(), metadata={"CreationDate": None}) as pdf:
                for page in pages:
                    pdf.savefig(page)
            files = {f"{self.name}.pdf": whole.getvalue()}
            for number, page in enumerate(pages, 1):
                name = self.name if number == 1 else f"{self.name}_p{number}"
                files[f"{name}.png"] = _as_png(page)
        return files


def _as_png(page: "Figure") -> bytes:
    png = BytesIO()
    how: Plain = {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": COMPRESSION}}
    page.savefig(png, format="png", dpi=DOTS_PER_INCH, **how)
    return png.getvalue()


def figure(title: str, caption: Caption) -> Callable[[Draw], Drawing]:
    """Its files are named after the function."""
    return lambda draw: Drawing(draw.__name__, draw, title, caption)


def warn_of_boxes(experiment: Experiment) -> None:
    methods = [method.name for method in experiment.methods]
    if boxed := style.illegible([*experiment.datasets, *methods, *experiment.other_protocols]):
        log.warning(
            "Warning: the figures' font lacks letters of %s, and shows boxes for them. The tables "
            "are not affected. To mend the figures, choose another name.",
            listing(boxed),
        )
