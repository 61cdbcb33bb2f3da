"""The networks, in PyTorch. Each is defined once here and exported for inference."""
