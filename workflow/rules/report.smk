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


rule figures:
    input:
        RULES.after("figures"),
    output:
        report(RULES.outputs("figures"), category="Figures"),
        RULES.receipt("figures"),
    log:
        RULES.log("figures"),
    localrule: True
    conda:
        "../../environment.yml"
    threads: workflow.cores
    params:
        command=RULES.command("figures"),
    shell:
        SHELL


rule report:
    input:
        RULES.after("report"),
    output:
        report(RULES.outputs("report"), category="Report"),
        RULES.receipt("report"),
    log:
        RULES.log("report"),
    localrule: True
    conda:
        "../../environment.yml"
    params:
        command=RULES.command("report"),
    shell:
        SHELL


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
