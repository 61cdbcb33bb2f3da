"""Training the model that writes abstracts."""
