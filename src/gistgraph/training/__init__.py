"""Training: recipes, cached graphs, the loop and export. Needs the `train` extra."""
