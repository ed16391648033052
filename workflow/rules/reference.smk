# Checking against the reference, rewriting it, and archiving it. These run only when asked.
#
# The reference is no output, or `check` would have it rewritten in order to pass.

REFERENCE = f"data/reference/{PLAN.config.study}"


rule check:
    input:
        summary=RESULTS / "summary.csv",
        protocol=rules.score.output.protocol,
        reported=rules.report.output,
        settings=PLAN.settings("scored"),
    log:
        LOGS / "check.log",
    localrule: True
    params:
        reference=REFERENCE,
    shell:
        "{sys.executable:q} -m calboost.workflow check --log {log:q}"
        " --settings {input.settings:q} --reference {params.reference:q}"


rule update_reference:
    input:
        summary=RESULTS / "summary.csv",
        protocol=rules.score.output.protocol,
        reported=rules.report.output,
        settings=PLAN.settings("scored"),
    log:
        LOGS / "update_reference.log",
    localrule: True
    params:
        reference=REFERENCE,
    shell:
        "{sys.executable:q} -m calboost.workflow update_reference --log {log:q}"
        " --settings {input.settings:q} --reference {params.reference:q}"


rule archive:
    """On request, zip all that it takes to make these tables again elsewhere."""
    input:
        data=PLAN.downloads,
        summary=RESULTS / "summary.csv",
        protocol=rules.score.output.protocol,
        reported=rules.report.output,
        settings=PLAN.settings("archive"),
    output:
        archive=RESULTS / "archive.zip",
    log:
        LOGS / "archive.log",
    localrule: True
    shell:
        "{sys.executable:q} -m calboost.workflow archive --log {log:q}"
        " --settings {input.settings:q} --archive {output.archive:q}"
