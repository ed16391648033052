# calboost: a replication of Nikolaou and Brown (2015). Edit config.yaml, not this file.


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/experiment.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"


rule all:
    default_target: True
    input:
        list(REMOTES),
        rules.summarise.output,
        rules.analyse.output,
        rules.report.output,
        rules.figures.output,
        rules.diagrams.output,
