# From predictions to tables, figures and the report.


rule score:
    input:
        RULES.after("score"),
    output:
        report(RULES.outputs("score"), category="Tables"),
        RULES.receipt("score"),
    log:
        RULES.log("score"),
    localrule: True
    conda:
        "../../environment.yml"
    threads: workflow.cores
    params:
        command=RULES.command("score"),
    shell:
        SHELL


rule model:
    input:
        RULES.after("model"),
    output:
        RULES.outputs("model"),
        RULES.receipt("model"),
    log:
        RULES.log("model"),
    localrule: True
    conda:
        "../../environment.yml"
    threads: workflow.cores
    params:
        command=RULES.command("model"),
    shell:
        SHELL


rule report:
    input:
        RULES.after("report"),
    output:
        report(RULES.outputs("report"), category="Figures and report"),
        RULES.receipt("report"),
    log:
        RULES.log("report"),
    localrule: True
    conda:
        "../../environment.yml"
    threads: workflow.cores
    params:
        command=RULES.command("report"),
    shell:
        SHELL


rule figures:
    input:
        rules.report.output,


rule predictions:
    input:
        RULES.after("predictions"),
    output:
        RULES.outputs("predictions"),
        RULES.receipt("predictions"),
    log:
        RULES.log("predictions"),
    localrule: True
    conda:
        "../../environment.yml"
    params:
        command=RULES.command("predictions"),
    shell:
        SHELL
