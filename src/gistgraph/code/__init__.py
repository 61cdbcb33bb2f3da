"""Source code: its methods, their graphs, and suggested names and doc comments."""
