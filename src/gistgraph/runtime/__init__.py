"""Model folders and their networks, without PyTorch."""
