"""`doc`: which methods get a comment, and the proven edit that adds them to a file."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gistgraph.code.edits import Insertion, comment_for, inserted, insertions
from gistgraph.code.hierarchy import Hierarchy
from gistgraph.code.methods import Parsed, parse
from gistgraph.code.proof import only_documented
from gistgraph.code.roles import lineages, role_of
from gistgraph.code.sources import Notice, text_of
from gistgraph.errors import InputError
from gistgraph.files import replacing

if TYPE_CHECKING:
    from gistgraph.code.suggester import MethodDoc, Suggester

Docs = dict[int, "MethodDoc"]  # by the method's place in `Parsed.methods`


class Edit(NamedTuple):
    additions: list[Insertion]  # Empty if the file is to stay as it is.
    notices: list[Notice]


def chosen_docs(
    suggester: "Suggester", files: Sequence[Parsed], min_score: float, hierarchy: Hierarchy | None
) -> list[Docs]:
    """For each file. Without a `hierarchy`, methods of every role are documented."""
    wanted = [
        (n, index) for n, parsed in enumerate(files) for index in wanted_methods(parsed, hierarchy)
    ]
    docs = suggester.document([files[n].methods[index] for n, index in wanted])
    results: list[Docs] = [{} for _ in files]
    for (n, index), doc in zip(wanted, docs, strict=True):
        if doc.score >= min_score:
            results[n][index] = doc
    return results


def wanted_methods(parsed: Parsed, hierarchy: Hierarchy | None) -> list[int]:
    methods = parsed.methods
    undocumented = [index for index, method in enumerate(methods) if method.doc is None]
    if hierarchy is None:
        return undocumented
    ancestry = [*lineages(methods)]
    return [
        index
        for index in undocumented
        if role_of(methods[index]) == "own"
        and not hierarchy.inherits(ancestry[index])
        # The C# compiler warns of a doc comment on one.
        and parsed.sites[index].whole.type != "local_function_statement"
    ]


def edit_for(data: bytes, parsed: Parsed, docs: Docs) -> Edit:
    """The insertions into a file's bytes, once they are proven to add only these comments."""
    comments, notices = [], []
    unicode = b"\0" in data or data.decode(errors="ignore").encode() == data
    for index, doc in docs.items():
        comment = comment_for(parsed, parsed.sites[index], doc.doc)
        if comment is None:
            notices.append(
                Notice(f"{doc.name} is left alone: a comment has no line there", doc.line)
            )
        # Latin-1 is only a guess at a file that is not Unicode, so ASCII alone is safe in one.
        elif doc.doc.isascii() or unicode:
            comments.append(comment)
        else:
            notices.append(Notice(f"{doc.name} is left alone: save the file as UTF-8", doc.line))
    if not comments:
        return Edit([], notices)
    with suppress(InputError):
        additions = insertions(data, parsed, comments)
        new = inserted(data, additions)
        if only_documented(data, parsed, new, parse(text_of(new), parsed.language), len(comments)):
            return Edit(additions, notices)
    return Edit([], [Notice("is left alone, as the edit could not be proven safe")])


def save(path: Path, old: bytes, new: bytes) -> None:
    """Replace a file's bytes at one stroke, unless someone else has changed them."""
    if not os.access(path, os.W_OK):
        raise InputError("is read-only; make it writable, or exclude it")
    try:
        with replacing(path) as file:
            file.write(new)
            status = path.stat()
            # Run by root, as in a container, it must not take the file from its owner.
            with suppress(PermissionError, AttributeError):
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
            if path.read_bytes() != old:
                raise InputError("changed while it was being read; run the command again")
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}); it is as it was") from None
