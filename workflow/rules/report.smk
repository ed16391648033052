# From all the datasets' predictions to tables, a model, figures and the report.

INFOS = expand(rules.prepare.output.info, dataset=PLAN.datasets)
ROWS = expand(rules.prepare.output.rows, dataset=PLAN.datasets)
PREDICTIONS = expand(rules.fit.output.predictions, dataset=PLAN.datasets)
MODEL = [PLAN.layout.model, PLAN.layout.model_note] if PLAN.saves else []
LATEX = expand(RESULTS / "latex/{name}.tex", name=PLAN.latex)


rule score:
    """Compute the metrics, their intervals and the tests, and remove what showed the old ones."""
    input:
        infos=INFOS,
        rows=ROWS,
        predictions=PREDICTIONS,
        balancing=expand(rules.fit.output.balancing, dataset=PLAN.datasets),
        settings=PLAN.settings("score"),
    output:
        tables=report(expand(RESULTS / "{name}.csv", name=PLAN.tables), category="Tables"),
        protocol=RESULTS / "protocol.json",
        checksums=STORE / "tables.sha256",
    log:
        LOGS / "score.log",
    localrule: True
    threads: len(PLAN.datasets)
    params:
        outdated=[
            *MODEL,
            STORE / "figures.sha256",
            RESULTS / "report.html",
            RESULTS / "config.yaml",
            RESULTS / "predictions.parquet",
            *LATEX,
        ],
    shell:
        "{sys.executable:q} -m calboost.workflow score --log {log:q}"
        " --settings {input.settings:q} --infos {input.infos:q} --rows {input.rows:q}"
        " --predictions {input.predictions:q} --balancing {input.balancing:q}"
        " --tables {output.tables:q} --protocol {output.protocol:q}"
        " --checksums {output.checksums:q} --outdated {params.outdated:q} --threads {threads}"


rule model:
    """With `save`, fit the chosen method to all the rows."""
    input:
        infos=INFOS,
        rows=ROWS,
        tables=rules.score.output.tables,
        checksums=rules.score.output.checksums,
        settings=PLAN.settings("model"),
    output:
        MODEL,
    log:
        LOGS / "model.log",
    localrule: True
    threads: resources.MODEL_THREADS
    params:
        cache=STORE / "cache/model",
    shell:
        "{sys.executable:q} -m calboost.workflow model --log {log:q}"
        " --settings {input.settings:q} --infos {input.infos:q} --rows {input.rows:q}"
        " --tables {input.checksums:q} --model {output:q}"
        " --cache {params.cache:q} --threads {threads}"


rule figures:
    """Draw the figures. The checksums also list the further pages of a long one."""
    input:
        tables=rules.score.output.tables,
        checksums=rules.score.output.checksums,
        settings=PLAN.settings("figures"),
    output:
        pdfs=report(expand(FIGURES / "{name}.pdf", name=PLAN.figures), category="Figures"),
        pngs=report(expand(FIGURES / "{name}.png", name=PLAN.figures), category="Figures"),
        checksums=STORE / "figures.sha256",
    log:
        LOGS / "figures.log",
    localrule: True
    threads: len(PLAN.figures)
    shell:
        "{sys.executable:q} -m calboost.workflow figures --log {log:q}"
        " --settings {input.settings:q} --tables {input.checksums:q}"
        " --pdfs {output.pdfs:q} --checksums {output.checksums:q} --threads {threads}"


rule report:
    """Write the page, the LaTeX files and the terminal's verdict."""
    input:
        infos=INFOS,
        tables=rules.score.output.tables,
        table_sums=rules.score.output.checksums,
        figures=rules.figures.output.pdfs + rules.figures.output.pngs,
        figure_sums=rules.figures.output.checksums,
        settings=PLAN.settings("report"),
    output:
        page=report(RESULTS / "report.html", category="Report"),
        latex=report(LATEX, category="Report"),
        config=report(RESULTS / "config.yaml", category="Report"),
        verdict=STORE / "verdict.txt",
    log:
        LOGS / "report.log",
    localrule: True
    shell:
        "{sys.executable:q} -m calboost.workflow report --log {log:q}"
        " --settings {input.settings:q} --infos {input.infos:q}"
        " --tables {input.table_sums:q} --figures {input.figure_sums:q} --page {output.page:q}"
        " --latex {output.latex:q} --config {output.config:q} --verdict {output.verdict:q}"


rule predictions:
    """On request, write every test row's prediction. It follows `score`, which removes it."""
    input:
        infos=INFOS,
        rows=ROWS,
        predictions=PREDICTIONS,
        scored=rules.score.output.checksums,
        settings=PLAN.settings("predictions"),
    output:
        parquet=RESULTS / "predictions.parquet",
    log:
        LOGS / "predictions.log",
    localrule: True
    shell:
        "{sys.executable:q} -m calboost.workflow predictions --log {log:q}"
        " --settings {input.settings:q} --infos {input.infos:q} --rows {input.rows:q}"
        " --predictions {input.predictions:q} --parquet {output.parquet:q}"
