# Checking against the reference, and rewriting it. Having no outputs, these run when asked.


rule check:
    input:
        RULES.after("check"),
    log:
        RULES.log("check"),
    localrule: True
    conda:
        "../../environment.yml"
    params:
        command=RULES.command("check"),
    shell:
        SHELL


rule update_reference:
    input:
        RULES.after("update_reference"),
    log:
        RULES.log("update_reference"),
    localrule: True
    conda:
        "../../environment.yml"
    params:
        command=RULES.command("update_reference"),
    shell:
        SHELL
