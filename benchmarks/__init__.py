"""`make bench`: calboost beside its peers. docs/performance.md has the method."""
