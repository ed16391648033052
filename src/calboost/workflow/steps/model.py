"""For a user's own table: find the columns that drive a method, and fit one to all the rows."""

from pathlib import Path

import pandas as pd

from calboost.analysis import Results, decisions
from calboost.config.model import Config, recipe_for
from calboost.data.arrays import Arrays
from calboost.data.costs import Costs
from calboost.digest import derive_seed
from calboost.errors import about
from calboost.experiment.drivers import drivers
from calboost.experiment.predict import fit_to_all, repeats_of
from calboost.saved.drift import Spread
from calboost.saved.file import read_costs, read_schema, save
from calboost.saved.record import Saved
from calboost.tables import read_table, write_table
from calboost.workflow.job import Job
from calboost.workflow.store import Stored, Trial

NO_WINNER = "No method clearly beat the constant answer, so these decisions may be no better."


def run(
    job: Job, datasets: list[Stored], trials: list[Trial], config: Config, folder: Path
) -> list[Path]:
    [dataset], [trial], outputs = datasets, trials, {path.stem: path for path in job.outputs}
    results = Results(config, lambda name: read_table(folder / f"{name}.csv"))
    data, info, c = Arrays.load(dataset.arrays), dataset.info(), float(results["savings"]["c"][0])
    schema = read_schema(info["schema"])
    recipes = {method.name: recipe_for(method, config, c) for method in config.methods}
    with about(f"dataset {dataset.name}"):
        if "drivers" in outputs:
            method = decisions.explained(results)
            repeats = repeats_of(
                data, dataset.name, dataset.splitting(trial), trial.train_on_validation
            )
            names = [field.name or f"column {field.title}" for field in schema.features]
            found = pd.DataFrame(
                {"method": method, "column": names, "rise": drivers(recipes[method], repeats)}
            )
            write_table(
                outputs["drivers"], found.sort_values("rise", ascending=False, kind="stable")
            )
        if kept := decisions.kept(results):
            seed = derive_seed(config.seed, dataset.name, "all rows")
            saved = Saved(
                kept,
                fit_to_all(recipes[kept], data, seed, job.threads),
                recipes[kept].gives == "probabilities",
                schema,
                tuple(info["classes"][0]),
                tuple(info["classes"][1]),
                read_costs(info["costs"]) if info["costs"] else Costs(c, 1.0),
                tuple(map(Spread.of, data.X.T)),
                (
                    *[NO_WINNER] * (decisions.recommended(results) is None),
                    *(f"In training: {d}" for d in info["doubts"]),
                ),
                tuple(checksum for _, checksum in info["files"]),
            )
            save(saved, outputs["model"])
    return []
