# Checking against the reference, and rewriting it. Having no outputs, these run when asked.

# A reference in the working folder comes before the one that ships with calboost.
REFERENCES = [f"data/reference/{CONFIG.study}", f"{PROJECT}/data/reference/{CONFIG.study}"]


rule check:
    input:
        tables("summary"),
        f"{RESULTS}/protocol.json",
    log:
        f"{LOGS}/check.log",
    localrule: True
    params:
        spec=spec(lambda wildcards: {"references": REFERENCES}),
    shell:
        step("check")


rule update_reference:
    input:
        rules.check.input,
    log:
        f"{LOGS}/update_reference.log",
    localrule: True
    params:
        spec=spec(lambda wildcards: {"references": REFERENCES}),
    shell:
        step("update_reference")
