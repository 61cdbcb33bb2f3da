"""From a file's text to its methods, each without comments and with declared names hidden."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Parser, Query, QueryCursor

from gistgraph.code.comments import summary_of
from gistgraph.code.languages import Language, grammar_of, language_named
from gistgraph.errors import InputError

MAX_BYTES = 2_000_000
MAX_DEPTH = 1_000
# What stands in `Method.code` for the method's own name, and for a nested method's.
OWN_NAME, OTHER_NAME = "__NAME__", "__OTHER__"
_MOST_FIELDS = 12
_DIRECTIVES = re.compile(rb"(?:\s*+#.*+)*+\s*")  # C# allows them after a doc comment.
_LINE_DOC = re.compile("///(?!/)")
_TYPE_NAME = re.compile(r"(?:\w+\s*[.:]+\s*)*(\w*)")


@dataclass(frozen=True, slots=True)
class Method:
    """A method that has a body. `code`, `owner`, `supertypes` and `fields` are all a model sees."""

    language: str
    name: str
    line: int
    code: str
    doc: str | None = None  # Its doc comment's first sentence, maybe empty; None with no comment.
    owner: str = ""  # The name of its class.
    supertypes: str = ""  # Names, with spaces between.
    fields: str = ""


class Outline(NamedTuple):
    """What a class passes on to its subclasses."""

    name: str
    supertypes: list[str]
    members: list[str]


class Site(NamedTuple):
    """A method's nodes in the syntax tree."""

    whole: Node  # With its decorators.
    name: Node
    body: Node


@dataclass(frozen=True)
class Parsed:
    language: Language
    data: bytes  # The text that was parsed, in UTF-8 and with "\n" line ends.
    methods: list[Method]  # Those free of syntax errors, in the order of the file.
    error_line: int | None  # The first syntax error.
    outlines: list[Outline]
    root: Node = field(compare=False)
    sites: list[Site] = field(compare=False)  # One for each method.

    def require_methods(self) -> None:
        """Refuse a file whose syntax errors left nothing to work on."""
        if self.error_line and not self.methods:
            raise InputError(f"does not parse at line {self.error_line}; fix the syntax there")


@dataclass
class _Class:
    end: int
    names: dict[str, list[str]] = field(default_factory=dict)  # by capture

    def joined(self, capture: str) -> str:
        return " ".join(list(dict.fromkeys(self.names.get(capture, ())))[:_MOST_FIELDS])

    def outline(self) -> Outline:
        members = {*self.names.get("name", ()), *self.names.get("field", ())}
        return Outline(self.joined("owner"), self.names.get("supertype", []), sorted(members))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"has {size:,} bytes, and the limit is {MAX_BYTES:,}; split or skip it")


def parse_text(source: str, language: str) -> Parsed:
    """`parse`, for what a caller of the public functions gives."""
    if not isinstance(source, str):
        raise InputError(f"source is {type(source).__name__}; give the code as a str")
    try:
        parsed = parse(source, language_named(language))
        parsed.require_methods()
    except InputError as error:
        raise InputError(f"the source {error}") from None
    return parsed


def parse(source: str, language: Language) -> Parsed:
    """Find every method that has a body, nested ones too."""
    check_size(len(source))
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    data = source.encode(errors="replace") + b"\n"
    root = Parser(grammar_of(language)).parse(data).root_node
    _check_depth(root)
    found = QueryCursor(_query(language)).captures(root)
    methods = sorted(found.get("method", ()), key=lambda node: node.start_byte)
    cuts = _Cuts(data, found, language)
    owners, classes = _classes(methods, found)
    results, sites = [], []
    for node, owner in zip(methods, owners, strict=True):
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None or node.has_error:
            continue
        whole = node
        if language.decorated and node.parent and node.parent.type == language.decorated:
            whole = node.parent
        sites.append(Site(whole, name, body))
        comment = cuts.doc_comment(whole, name, body)
        results.append(
            Method(
                language.name,
                _text(name),
                name.start_point.row + 1,
                cuts.code(whole, name),
                None if comment is None else summary_of(comment, language),
                *map(owner.joined, ("owner", "supertype", "field")),
            )
        )
    outlines = [each.outline() for each in classes if "owner" in each.names]
    return Parsed(language, data, results, _error_line(root), outlines, root, sites)


class _Cuts:
    """The comments and declared names of a file: everything that a model must not see."""

    def __init__(self, data: bytes, found: dict[str, list[Node]], language: Language) -> None:
        self.data, self.language = data, language
        self.docstrings = {node.start_byte: node for node in found.get("docstring", ())}
        self.comments = sorted(node.byte_range for node in found.get("comment", ()))
        cuts = dict.fromkeys(self.comments, b" ")
        cuts |= {node.byte_range: OTHER_NAME.encode() for node in found.get("name", ())}
        for node in self.docstrings.values():
            following = node.next_sibling
            while following and following.is_extra:
                following = following.next_sibling
            needed = following is None or following.type == ";"
            cuts[node.byte_range] = language.empty_body.encode() if needed else b""
        self.cuts = sorted(cuts.items())
        self.starts = [start for (start, _), _ in self.cuts]

    def code(self, whole: Node, name: Node) -> str:
        start, end = whole.byte_range
        line = start - whole.start_point.column
        indent = self.data[line:start] if start - line < 200 else b""
        parts = []
        for (low, high), filler in self.cuts[
            bisect_left(self.starts, start) : bisect_left(self.starts, end)
        ]:
            own = low == name.start_byte
            parts += [self.data[start:low], OWN_NAME.encode() if own else filler]
            start = max(start, high)
        code = b"".join([*parts, self.data[start:end]])
        if indent.isspace():
            code = code.replace(b"\n" + indent, b"\n")
        return "\n".join(filter(None, map(str.rstrip, code.decode(errors="replace").split("\n"))))

    def doc_comment(self, whole: Node, name: Node, body: Node) -> str | None:
        if self.language.docstrings:
            docstring = self.docstrings.get(body.start_byte)
            return _text(docstring) if docstring else None
        # The run of comments above the method, and any among its annotations.
        last = bisect_right(self.comments, (name.start_byte,))
        first = bisect_left(self.comments, (whole.start_byte,))
        edge = whole.start_byte
        while first and _DIRECTIVES.fullmatch(self.data, self.comments[first - 1][1], edge):
            first -= 1
            edge = self.comments[first][0]
        texts = [self.data[low:high].decode() for low, high in self.comments[first:last]]
        if blocks := [text for text in texts if text.startswith("/**") and text != "/**/"]:
            return blocks[-1]
        return "\n".join(filter(_LINE_DOC.match, texts)) or None


def _classes(
    methods: list[Node], found: dict[str, list[Node]]
) -> tuple[list[_Class], list[_Class]]:
    """The innermost class around each method, and all classes, from one sweep over the captures."""
    captures = ("class", "owner", "supertype", "field", "name")
    events = [(node.start_byte, kind, node) for kind in captures for node in found.get(kind, ())]
    events += [(node.start_byte, "method", node) for node in methods]
    nowhere = _Class(0)
    stack: list[_Class] = []
    owners, classes = [], []
    for start, kind, node in sorted(events, key=lambda event: event[:2]):
        while stack and stack[-1].end <= start:
            stack.pop()
        if kind == "class":
            stack.append(_Class(node.end_byte))
            classes.append(stack[-1])
        elif kind == "method":
            owners.append(stack[-1] if stack else nowhere)
        elif stack and (match := _TYPE_NAME.match(_text(node))) and match[1]:
            stack[-1].names.setdefault(kind, []).append(match[1])
    return owners, classes


def _check_depth(root: Node) -> None:
    stack = [(root, 1)]
    while stack:
        node, depth = stack.pop()
        if depth > MAX_DEPTH:
            raise InputError(
                f"is nested over {MAX_DEPTH:,} deep at line {node.start_point.row + 1}; "
                "flatten or skip it"
            )
        # A subtree is no deeper than it has nodes, so nearly all of a file is passed over.
        stack += [(n, depth + 1) for n in node.children if depth + n.descendant_count > MAX_DEPTH]


def _error_line(node: Node) -> int | None:
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point.row + 1


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


@cache
def _query(language: Language) -> Query:
    return Query(grammar_of(language), language.query)
