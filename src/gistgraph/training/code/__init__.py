"""Training the model that names methods and writes their doc comments."""
