"""Plumbing that knows nothing of models or tables: files, digests, threads and progress."""
