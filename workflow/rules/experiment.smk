# From files to predictions.


rule prepare:
    input:
        RULES.after("prepare/{batch}"),
    output:
        RULES.receipt("prepare/{batch}"),
    log:
        RULES.log("prepare/{batch}"),
    priority: 1
    localrule: RULES.small_files
    conda:
        "../../environment.yml"
    threads: RULES.prepare_threads
    resources:
        mem_mb=RULES.prepare_needs(resources.prepare_memory),
        runtime=RULES.prepare_needs(resources.prepare_minutes),
    params:
        command=RULES.command("prepare/{batch}"),
    shell:
        SHELL


rule fit:
    input:
        RULES.after("fit/{batch}"),
    output:
        RULES.receipt("fit/{batch}"),
    log:
        RULES.log("fit/{batch}"),
    conda:
        "../../environment.yml"
    threads: RULES.fit_threads
    resources:
        mem_mb=RULES.fit_needs(resources.fit_memory),
        runtime=RULES.fit_needs(resources.fit_minutes),
    params:
        command=RULES.command("fit/{batch}"),
    shell:
        SHELL
