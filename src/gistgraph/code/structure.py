"""The code graph of the paper's section 4.1.1, with its nodes still labelled by text."""

from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Parser, TreeCursor

from gistgraph.code.languages import LANGUAGES, grammar_of
from gistgraph.code.methods import OTHER_NAME, OWN_NAME, Method
from gistgraph.code.subtokens import split

Task = Literal["name", "doc"]
EDGES = ("InToken", "NextToken", "Child", "LastLexicalUse")
IN_TOKEN, NEXT_TOKEN, CHILD, LAST_LEXICAL_USE = range(len(EDGES))
# Where a subtoken stands in its token.
WHOLE, FIRST, MIDDLE, LAST = PLACES = range(4)

_PUNCTUATION = frozenset("(){}];,.:\"'")
_PLACEHOLDERS = {OWN_NAME: ("<name>",), OTHER_NAME: ("<other>",)}
_TOKEN_WORDS = 12  # Of one identifier or string.
_NODES_A_WORD = 4


@dataclass(frozen=True)
class GraphSettings:
    words: int = 192  # A method is cut after this many subtokens.
    context_words: int = 24  # Of its class's name, supertypes and fields.
    punctuation: bool = False  # Brackets and separators say nothing that the tree does not.


@dataclass
class Structure:
    """A sequence of words, each of which is one of the graph's nodes."""

    task: Task
    language: str
    nodes: list[str] = field(default_factory=list)  # The kind of each; empty for a word.
    edges: list[int] = field(default_factory=list)  # kind, source, target, kind, ...
    # For each word: its text, its role and its parent's role in the tree, its place and its node.
    words: list[tuple[str, str, str, int, int]] = field(default_factory=list)
    context: int = 0  # How many words stand before the method's own.
    identifiers: dict[str, int] = field(default_factory=dict)  # The node of each one's last use.


def structure_of(method: Method, task: Task, settings: GraphSettings) -> Structure:
    """For a doc comment the method's name is shown; for a name, a placeholder."""
    builder = _Builder(Structure(task, method.language))
    builder.token((f"<{task}>",), "task", "", "")
    for role in ("owner", "supertypes", "fields"):
        for name in getattr(method, role).split():
            if len(builder.graph.words) + len(split(name)) <= settings.context_words + 1:
                builder.identifier(name, role, "")
    builder.graph.context = len(builder.graph.words)

    language = LANGUAGES[method.language]
    before, code, after = (
        text.encode(errors="replace")
        for text in (language.frame[0], method.code, language.frame[1])
    )
    data = b"%b%b\n%b" % (before, code, after)
    root = Parser(grammar_of(language)).parse(data).root_node
    node = root.descendant_for_byte_range(len(before), len(before) + len(code)) or root
    builder.walk(node.walk(), data, method.name if task == "doc" else OWN_NAME, settings)
    return builder.graph


class _Builder:
    def __init__(self, graph: Structure) -> None:
        self.graph = graph
        self.previous = -1  # The node of the last token.

    def token(self, parts: tuple[str, ...], role: str, outer: str, kind: str) -> int:
        """Add a token's words and, if it has a `kind`, a node over them. Returns its node."""
        nodes, edges, words = self.graph.nodes, self.graph.edges, self.graph.words
        node = len(nodes)
        nodes.append(kind)
        if not kind:
            words.append((parts[0], role, outer, WHOLE, node))
        else:
            last = len(parts) - 1
            for index, part in enumerate(parts):
                place = (LAST if index == last else MIDDLE) if index else FIRST if last else WHOLE
                words.append((part, role, outer, place, node + 1 + index))
                edges += (IN_TOKEN, node + 1 + index, node)
                nodes.append("")
        if self.previous >= 0:
            edges += (NEXT_TOKEN, self.previous, node)
        self.previous = node
        return node

    def identifier(self, name: str, role: str, outer: str) -> int:
        if name in _PLACEHOLDERS:
            return self.token(_PLACEHOLDERS[name], role, outer, "identifier")
        node = self.token(split(name)[:_TOKEN_WORDS] or ("_",), role, outer, "identifier")
        if name in self.graph.identifiers:
            self.graph.edges += (LAST_LEXICAL_USE, node, self.graph.identifiers[name])
        self.graph.identifiers[name] = node
        return node

    def walk(self, cursor: TreeCursor, data: bytes, name: str, settings: GraphSettings) -> None:
        nodes, edges, words = self.graph.nodes, self.graph.edges, self.graph.words
        dropped = frozenset() if settings.punctuation else _PUNCTUATION
        most_words, most_nodes = len(words) + settings.words, _NODES_A_WORD * settings.words
        # The enclosing node, its kind and its role; and the role to pass to an only child.
        parent, parent_kind, outer, passed = -1, "", "", ""
        stack = []
        while len(words) < most_words and len(nodes) < most_nodes:
            syntax = cursor.node
            assert syntax is not None
            kind = syntax.type
            if kind not in dropped and not syntax.is_extra:
                role = passed or f"{parent_kind}.{cursor.field_name or ''}"
                children = 0 if kind == "string_content" else syntax.child_count
                node = -1
                if children:
                    stack.append((parent, parent_kind, outer, passed))
                    # A node with one child adds only distance, so the child takes its place.
                    if children == 1:
                        passed = role
                    else:
                        if parent >= 0:
                            edges += (CHILD, parent, len(nodes))
                        parent, parent_kind, outer, passed = len(nodes), kind, role, ""
                        nodes.append(kind)
                    cursor.goto_first_child()
                    continue
                if not syntax.is_named:
                    node = self.token((kind,), role, outer, "")
                else:
                    text = data[syntax.start_byte : syntax.end_byte].decode(errors="replace")
                    if kind.endswith("identifier"):
                        node = self.identifier(name if text == OWN_NAME else text, role, outer)
                    elif parts := split(text[:200])[:_TOKEN_WORDS]:
                        node = self.token(parts, role, outer, kind if len(parts) > 1 else "")
                if node >= 0 and parent >= 0:
                    edges += (CHILD, parent, node)
            while not cursor.goto_next_sibling():
                if not stack:
                    return
                cursor.goto_parent()
                parent, parent_kind, outer, passed = stack.pop()
