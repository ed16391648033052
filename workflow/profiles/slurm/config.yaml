# snakemake --profile workflow/profiles/slurm
# It needs the `slurm` extra, and a folder and an environment that all the nodes can see.
executor: slurm
jobs: 50
cores: 16  # the most threads that one fit asks for; no more than a node has
local-cores: 2  # for the small rules, which run where Snakemake does
latency-wait: 60
retries: 1  # a second attempt asks for twice the memory and time
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
