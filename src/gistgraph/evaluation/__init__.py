"""Metrics and baselines. ROUGE needs the `evaluate` extra."""
