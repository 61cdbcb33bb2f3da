"""What `gistgraph name`, `check` and `doc` share: how they report on files."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from gistgraph.cli.output import destination, report
from gistgraph.encoding import json_line
from gistgraph.files import shown_path
from gistgraph.progress import progress

if TYPE_CHECKING:
    from gistgraph.code.sources import File, Notice


class Written(NamedTuple):
    """The result for one file."""

    path: Path
    output: bytes
    notices: "Sequence[Notice]"

    def tell(self, file: IO[bytes], json: bool) -> bool:
        """Write the output and report the notices. Returns whether the file failed."""
        path = shown_path(self.path) if self.notices else ""
        for text, line, failed in self.notices:
            report(message := f"{path}:{line}: {text}" if line else f"{path}: {text}")
            if failed and json:
                file.write(json_line({"id": path, "path": path, "error": message}))
        file.write(self.output)
        return any(notice.failed for notice in self.notices)


def results_file(output: Path | None, paths: Sequence[str]) -> AbstractContextManager[IO[bytes]]:
    """An output inside an input folder is harmless here, unless it would replace source code."""
    from gistgraph.code.languages import BY_SUFFIX

    source = output and output.suffix.lower() in BY_SUFFIX
    return destination(output, [path for path in paths if source or not Path(path).is_dir()])


def write_all(
    work: "Callable[[list[File]], list[Written]]",
    sources: "Iterable[File]",
    file: IO[bytes],
    json: bool,
    jobs: int | None,
) -> bool:
    """Do the work on all cores and write its results in order. Returns whether a file failed."""
    from gistgraph.code.sources import batched
    from gistgraph.parallel import ordered_map

    failed = False
    with progress("Files", show=not file.isatty()) as advance:
        for batch in ordered_map(work, batched(sources), jobs):
            for written in batch:
                failed |= written.tell(file, json)
            file.flush()
            advance(len(batch))
    return failed
