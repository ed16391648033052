# calboost: a replication of Nikolaou and Brown (2015). Edit config.yaml, not this file.


include: "workflow/rules/common.smk"
include: "workflow/rules/experiment.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"


# It lists the files in between too, so that any that is deleted is made again.
rule all:
    default_target: True
    input:
        PLAN.downloads,
        expand(rules.prepare.output, dataset=PLAN.datasets),
        expand(rules.fit.output, dataset=PLAN.datasets),
        rules.score.output,
        rules.figures.output,
        rules.report.output,
        rules.model.output if PLAN.saves else [],
