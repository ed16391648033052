# From all the datasets' predictions to tables, figures, the report and a model.
#
# `score` removes what showed the old tables. So every rule that can be asked for by name follows
# `report`, and has them made again.
#
# A command names each dataset's files by their pattern, since cmd.exe takes 8,191 characters.

INFOS = expand(rules.prepare.output.info, dataset=PLAN.datasets)
ROWS = expand(rules.prepare.output.rows, dataset=PLAN.datasets)
PREDICTIONS = expand(rules.fit.output.predictions, dataset=PLAN.datasets)


rule score:
    """Compute the metrics, their intervals and the tests."""
    input:
        infos=INFOS,
        rows=ROWS,
        predictions=PREDICTIONS,
        balancing=expand(rules.fit.output.balancing, dataset=PLAN.datasets),
        settings=PLAN.settings("score"),
    output:
        tables=report(PLAN.tables, category="Tables"),
        protocol=PLAN.folder.protocol,
    log:
        LOGS / "score.log",
    localrule: True
    threads: max(len(PLAN.datasets), resources.DRIVER_THREADS)
    params:
        infos=as_pattern(rules.prepare.output.info),
        rows=as_pattern(rules.prepare.output.rows),
        predictions=as_pattern(rules.fit.output.predictions),
        balancing=as_pattern(rules.fit.output.balancing),
        cache=STORE / "cache/score",
    shell:
        "{sys.executable:q} -m calboost.workflow score --log {log:q}"
        " --settings {input.settings:q} --infos {params.infos:q} --rows {params.rows:q}"
        " --predictions {params.predictions:q} --balancing {params.balancing:q}"
        " --cache {params.cache:q} --threads {threads}"


rule figures:
    """Draw the figures. A long one has further pages."""
    input:
        infos=INFOS,
        tables=rules.score.output.tables,
        settings=PLAN.settings("figures"),
    output:
        pdfs=report(expand(FIGURES / "{name}.pdf", name=PLAN.figures), category="Figures"),
        pngs=report(expand(FIGURES / "{name}.png", name=PLAN.figures), category="Figures"),
    log:
        LOGS / "figures.log",
    localrule: True
    threads: len(PLAN.figures)
    params:
        infos=as_pattern(rules.prepare.output.info),
    shell:
        "{sys.executable:q} -m calboost.workflow figures --log {log:q}"
        " --settings {input.settings:q} --infos {params.infos:q} --threads {threads}"


rule report:
    """Write the page and the LaTeX files, and the verdict that the run ends on."""
    input:
        infos=INFOS,
        tables=rules.score.output.tables,
        figures=rules.figures.output,
        settings=PLAN.settings("report"),
    output:
        documents=report(PLAN.documents, category="Report"),
        verdict=STORE / "verdict.txt",
    log:
        LOGS / "report.log",
    localrule: True
    params:
        infos=as_pattern(rules.prepare.output.info),
    shell:
        "{sys.executable:q} -m calboost.workflow report --log {log:q}"
        " --settings {input.settings:q} --infos {params.infos:q} --verdict {output.verdict:q}"


rule model:
    """With `save`, fit the chosen method to all the rows, and replace model.json in one step."""
    input:
        infos=INFOS,
        rows=ROWS,
        tables=rules.score.output.tables,
        reported=rules.report.output,
        settings=PLAN.settings("scored"),
    output:
        PLAN.missing_model,
        note=STORE / "model.txt",
    log:
        LOGS / "model.log",
    localrule: True
    threads: resources.MODEL_THREADS
    params:
        infos=as_pattern(rules.prepare.output.info),
        rows=as_pattern(rules.prepare.output.rows),
        cache=STORE / "cache/model",
    shell:
        "{sys.executable:q} -m calboost.workflow model --log {log:q}"
        " --settings {input.settings:q} --infos {params.infos:q} --rows {params.rows:q}"
        " --note {output.note:q} --cache {params.cache:q} --threads {threads}"


rule predictions:
    """On request, write every test row's prediction."""
    input:
        infos=INFOS,
        rows=ROWS,
        predictions=PREDICTIONS,
        tables=rules.score.output.tables,
        reported=rules.report.output,
        settings=PLAN.settings("predictions"),
    output:
        parquet=RESULTS / "predictions.parquet",
    log:
        LOGS / "predictions.log",
    localrule: True
    params:
        infos=as_pattern(rules.prepare.output.info),
        rows=as_pattern(rules.prepare.output.rows),
        predictions=as_pattern(rules.fit.output.predictions),
    shell:
        "{sys.executable:q} -m calboost.workflow predictions --log {log:q}"
        " --settings {input.settings:q} --infos {params.infos:q} --rows {params.rows:q}"
        " --predictions {params.predictions:q} --parquet {output.parquet:q}"
