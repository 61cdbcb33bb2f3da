"""Self-contained HTML pages. Whatever comes from a document is escaped, and stays text."""
