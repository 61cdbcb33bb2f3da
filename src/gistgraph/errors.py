"""The errors that gistgraph raises. A message is one line: the value, the limit and the way out."""


class GistgraphError(Exception):
    """Base of every error that gistgraph raises on purpose."""


class InputError(GistgraphError, ValueError):
    """A document or data set cannot be read, or is past a limit."""


class OptionError(GistgraphError, ValueError):
    """An option is out of range or conflicts with another."""


class ModelError(GistgraphError):
    """A model cannot be found or is damaged."""
