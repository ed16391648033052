"""`make bench`: calboost beside its peers. docs/reference/performance.md has the method."""
