"""`gistgraph read`."""

import gistgraph
from gistgraph.cli import options
from gistgraph.cli.output import destination, printable, report


def read(
    path: options.OneDocument,
    text_field: options.TextField = "text",
    output: options.Output = None,
) -> None:
    """Print the text that a summary's offsets refer to."""
    document = gistgraph.read(path, text_field=text_field)
    text = document.text
    if document.warning:
        report(f"{path}: {document.warning}")
    with destination(output, [path]) as file:
        file.write((printable(text) + "\n" if file.isatty() else text).encode())
