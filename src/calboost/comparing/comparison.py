"""What `compare` returns."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from calboost.comparing.output import Output, config_text
from calboost.comparing.request import FLAGS, KEYWORDS, Request
from calboost.core.errors import worded
from calboost.core.notice import Notice
from calboost.deciding.model_file import content_of
from calboost.deciding.saved_model import SavedModel
from calboost.evaluation import reference
from calboost.evaluation.results import Results
from calboost.report.contents import ONE_TABLE
from calboost.report.deciding.terminal import all_warnings, answer_of
from calboost.report.drawing import warn_of_boxes
from calboost.report.page import Provenance, documents
from calboost.support.progress import Progress
from calboost.workflow.folder import within
from calboost.workflow.provenance import provenance_of

if TYPE_CHECKING:
    from calboost.estimators._saved import SavedClassifier


class Comparison:
    """The methods' results on one table, and the model to use.

    Attributes
    ----------
    answer : str
        The text that `calboost compare` prints.
    tables : dict of DataFrame
        Each result table, under its file's name, such as "savings".
    warnings : list of Notice
        The traps that were avoided, and then the warnings. Each has a `kind`, a `column` and its
        `numbers`, and `str` puts it in words.
    model : classifier or None
        What `load_model` returns. It is None if all the methods are scikit-learn's.
    """

    def __init__(
        self,
        request: Request,
        results: Results,
        csv: dict[str, str],
        answer: str,
        saved: SavedModel | None,
    ) -> None:
        self.answer = answer
        [info] = results.infos
        self.warnings: list[Notice] = [*info.avoided, *all_warnings(results)]
        self._request = request
        self._results = results
        self._csv = csv
        self._saved = saved

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: self._results[name].copy() for name in self._csv}

    @cached_property
    def model(self) -> "SavedClassifier | None":
        from calboost.estimators._saved import SavedClassifier  # the command has no need of it

        return SavedClassifier.holding(self._saved) if self._saved else None

    def write(self, folder: str | os.PathLike[str]) -> None:
        """The folder that the command writes. No file of anyone else's is replaced or removed.

        Nothing changes unless all can be written, and the model is replaced last, in one step.
        """
        output = Output(Path(folder))
        results = self._results
        request = self._request.seen_from(output.root)
        config = request.config
        with worded(KEYWORDS):
            output.check(results.experiment)
            drawn = self._figures()
            provenance = self._provenance(Path(output.root.name))._replace(
                effective_config=provenance_of(config).effective_config
            )
            parts = {
                "tables": within(
                    output.results, reference.files_of(self._csv, config.described(), results)
                ),
                "figures": within(output.figures, drawn),
                "report": within(output.results, documents(ONE_TABLE, results, drawn, provenance)),
                "config": {output.config: config_text(request.as_config).encode()},
            }
            if self._saved:
                parts["model"] = {output.model: content_of(self._saved)}
            output.replace(parts)

    def where_it_is(self, folder: str | os.PathLike[str]) -> str:
        """Once it has been written there."""
        output = Output(Path(folder))
        lines = [f"Report:  {output.report}"]
        if self._saved:
            lines.append(f"Model:   {output.model}")
        elif output.model.exists():
            lines.append(f"{output.model} is that of an earlier comparison.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        return answer_of(self._results, FLAGS).as_html()

    def _provenance(self, folder: Path) -> Provenance:
        request = self._request.for_strangers()
        return provenance_of(request.config)._replace(
            command=request.command(folder),
            model=Output(folder).model.as_posix() if self._saved else None,
        )

    def _figures(self) -> dict[str, bytes]:
        warn_of_boxes(self._results.experiment)
        drawings = ONE_TABLE.figures_of(self._results.experiment)
        drawn: dict[str, bytes] = {}
        with Progress("Drawing", len(drawings), "figures") as progress:
            for drawing in drawings:
                drawn |= drawing.files(self._results)
                progress.update()
        return drawn
