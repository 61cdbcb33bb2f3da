"""Abstractive summaries: the sequence GNN over text."""
