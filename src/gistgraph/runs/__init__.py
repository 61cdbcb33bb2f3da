"""A run over a corpus: its shards, the workers that summarize them, and resuming it."""
