"""Documents: from text to sentences, a graph and a summary."""
