"""The proof that an edit added doc comments to a file and changed nothing else."""

import ast
import warnings
from collections.abc import Iterator
from itertools import zip_longest

from gistgraph.code.methods import Parsed


def only_documented(old: bytes, before: Parsed, new: bytes, after: Parsed, added: int) -> bool:
    """Whether both versions are the same program, but for `added` more documented methods."""
    if len(before.methods) != len(after.methods):
        return False
    changed = [(a, b) for a, b in zip(before.methods, after.methods, strict=True) if a.doc != b.doc]
    if len(changed) != added or any(method.doc is not None for method, _ in changed):
        return False
    lines = {method.line for _, method in changed}
    # Python's own parser has the last word, unless the file is newer than it.
    if before.language.docstrings and (tree := _python(old)):
        return (edited := _python(new)) is not None and _same_python(tree, edited, added)
    if before.error_line or after.error_line:
        return False
    docstrings = {
        site.body.children[0].id
        for method, site in zip(after.methods, after.sites, strict=True)
        if after.language.docstrings and method.line in lines
    }
    return all(a == b for a, b in zip_longest(_code(before, set()), _code(after, docstrings)))


def _code(parsed: Parsed, passed_over: set[int]) -> Iterator[tuple[int, int, bytes | None]]:
    """Each node's depth, kind and, for a leaf, text; comments aside."""
    stack = [(parsed.root, 0)]
    while stack:
        node, depth = stack.pop()
        if not node.type.endswith("comment") and node.id not in passed_over:
            children = node.children
            yield depth, node.kind_id, None if children else node.text
            stack += [(child, depth + 1) for child in children]


def _python(data: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(data)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _same_python(before: ast.Module, after: ast.Module, added: int) -> bool:
    """Compared without recursion, which a long chain of operators would exhaust."""
    stack: list[tuple[object, object]] = [(before, after)]
    while stack:
        old, new = stack.pop()
        if type(old) is not type(new):
            return False
        if isinstance(old, ast.FunctionDef | ast.AsyncFunctionDef):
            assert isinstance(new, ast.FunctionDef | ast.AsyncFunctionDef)
            if ast.get_docstring(old) is None and ast.get_docstring(new) is not None:
                del new.body[0]
                added -= 1
        if isinstance(old, ast.AST):
            stack += [(getattr(old, name), getattr(new, name)) for name in old._fields]
        elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            stack += zip(old, new, strict=True)
        elif old != new:
            return False
    return added == 0
