# A fit's threads, memory and time, from the size of its prepared data.
# Snakemake evaluates these again once that file exists.

SMALL = 4  # megabytes
SECONDS_PER_ROUND_AND_MB = 0.002  # several times what docs/performance.md measures


def megabytes(input):
    return os.path.getsize(input[0]) / 1e6 if os.path.exists(input[0]) else 0


def fit_threads(wildcards, input):
    """Small datasets run side by side. A large or a lone one spreads its repeats over the cores."""
    share = workflow.cores // (len(NAMES) * len(PROTOCOLS))
    wanted = workflow.cores if megabytes(input) > SMALL else share
    return max(1, min(wanted, PROTOCOLS[wildcards.variation].repeats))


def fit_memory(wildcards, input, threads, attempt):
    """The table once, and in each thread a split of it and its encoding."""
    return int(500 + megabytes(input) * (1 + 4 * threads)) * attempt


def fit_minutes(wildcards, input, threads, attempt):
    protocol = PROTOCOLS[wildcards.variation]
    fits = protocol.repeats * len(METHODS) * len(CONFIG.costs)
    seconds = fits * protocol.rounds * megabytes(input) * SECONDS_PER_ROUND_AND_MB / threads
    return int(10 + seconds / 60) * attempt
