"""Training the extractor."""
