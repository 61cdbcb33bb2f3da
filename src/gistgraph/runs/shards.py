"""The work that a core takes at a time, here or on a cluster: from unparsed sources to output."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from gistgraph.encoding import json_line, printable
from gistgraph.parallel import chunks
from gistgraph.runs.options import Options, kept_name
from gistgraph.runtime.folder import ModelFolder
from gistgraph.text.readers import Record, Source, SourceError
from gistgraph.text.summarizer import ABSTRACT_TASK, BATCH_CHARACTERS, TASK, Summarizer
from gistgraph.text.summary import Summary

Shard = list[Source]
_AS_JSON = ("json", "parquet")  # A Parquet file is put together from JSON lines at the end.


class Result(NamedTuple):
    output: bytes
    messages: list[str]
    failed: int


Compute = Callable[[Iterable[Shard]], Iterator[Result]]  # One result a shard, in order.


def shards(sources: Iterable[Source]) -> Iterator[Shard]:
    """The cuts depend on the inputs alone, so a run can resume on any number of workers."""
    return chunks(sources, lambda source: source.size + 1000, BATCH_CHARACTERS)


@dataclass(frozen=True)
class ShardWork:
    options: Options
    folder: ModelFolder
    summarizer: Summarizer

    @classmethod
    def load(cls, options: Options) -> Self:
        # The bundled writer brings the default extractor, which then need not be loaded twice.
        model = "abstract" if options.abstractive and options.model == "default" else options.model
        folder = ModelFolder.open(model, TASK, ABSTRACT_TASK)
        return cls(options, folder, Summarizer.load(folder.path))

    def __call__(self, shard: Shard) -> Result:
        options = self.options
        parts, messages, failed = [], [], 0
        for source in shard:
            try:
                record = source.load()
            except SourceError as error:
                messages.append(str(error))
                failed += 1
                if options.format in _AS_JSON:
                    parts.append(json_line({"id": error.id, "error": str(error)}))
            else:
                if record.document.warning:
                    messages.append(f"{source.id}: {record.document.warning}")
                summary = self.summarizer.apply(
                    record.document, options.length, options.query, options.abstractive
                )
                parts.append(self._render(source, record, summary))
        return Result(b"".join(parts), messages, failed)

    def _render(self, source: Source, record: Record, summary: Summary) -> bytes:
        options = self.options
        if options.format in _AS_JSON:
            kept = {kept_name(name): value for name, value in record.kept.items()}
            return json_line({"id": record.id, **summary.to_dict(), **kept})
        if options.format == "html":
            from gistgraph.pages.summary import article

            anchor = f"d{zlib.crc32(source.id.encode()):x}"
            return article(str(record.id), summary, options.query, anchor).encode(errors="replace")
        text = summary.text + "\n" if summary.sentences else ""
        return printable(f"==> {record.id} <==\n{text}\n" if options.several else text).encode()
