# calboost: a replication of Nikolaou and Brown (2015). Edit config.yaml, not this file.


include: "workflow/rules/common.smk"
include: "workflow/rules/experiment.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"


rule all:
    default_target: True
    input:
        rules.score.output,
        rules.report.output,
