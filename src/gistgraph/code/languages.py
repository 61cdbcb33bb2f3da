"""The languages that gistgraph reads. Each is a row of data."""

import keyword
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from gistgraph.errors import OptionError

if TYPE_CHECKING:
    import tree_sitter


@dataclass(frozen=True, eq=False)
class Language:
    """`query` captures each `@method` and its `@name`, each `@class` with its `@owner` (its own
    name), `@supertype` and `@field` names, and every `@comment` and `@docstring`.
    """

    name: str
    suffixes: tuple[str, ...]
    grammar: str  # The module that holds the tree-sitter grammar.
    query: str
    convention: Literal["camel", "pascal", "snake"]
    reserved: frozenset[str]
    markup: tuple[tuple[str, str], ...]  # Substitutions that leave a doc comment's summary.
    doc_marker: str | None = None  # What starts a doc comment above a method.
    decorated: str | None = None  # The node that joins a method to its decorators.
    empty_body: str = ""
    frame: tuple[str, str] = ("", "")  # What a lone method needs around it in order to parse.
    affixes: bool = False  # Whether `_name` and `__name__` mean something.


_STARS = r"(?m)\A/\*+|\*+/\Z|^[ \t]*\*+(?!/)"

JAVA = Language(
    name="java",
    suffixes=(".java",),
    grammar="tree_sitter_java",
    query="""
        (method_declaration name: (_) @name body: (_)) @method
        (method_declaration name: (_) @name)
        (class_declaration name: (_) @owner) @class
        (interface_declaration name: (_) @owner) @class
        (enum_declaration name: (_) @owner) @class
        (record_declaration name: (_) @owner) @class
        (object_creation_expression type: (_) @supertype (class_body)) @class
        (superclass (_) @supertype)
        (super_interfaces (type_list (_) @supertype))
        (extends_interfaces (type_list (_) @supertype))
        (field_declaration declarator: (variable_declarator name: (_) @field))
        [(line_comment) (block_comment)] @comment
    """,
    convention="camel",
    reserved=frozenset(
        """abstract assert boolean break byte case catch char class const continue default do
        double else enum extends false final finally float for goto if implements import
        instanceof int interface long native new null package private protected public return
        short static strictfp super switch synchronized this throw throws transient true try void
        volatile while yield""".split()  # noqa: SIM905
    ),
    markup=(
        (_STARS, ""),
        (r"(?s)\A\s*@.*|\A\s*(<p>)?|(\n\s*@\w|</?p\b|<pre|<[uo]l|\{@inheritDoc).*", ""),
        (r"\{@link\w*\s+[^\s(}]+(?:\([^)]*\))?\s+([^}]+)\}", r"\1"),
        (r"\{@link\w*\s+(?:[\w.]*[.#])?(\w+)[^}]*\}", r"\1"),
        (r"\{@(?:code|literal|value)\s+([^}]*)\}", r"\1"),
        (r"</?\w[^>]*>", ""),
    ),
    doc_marker="/**",
    frame=("class C {", "}"),
)

CSHARP = Language(
    name="csharp",
    suffixes=(".cs",),
    grammar="tree_sitter_c_sharp",
    query="""
        (method_declaration name: (_) @name body: (_)) @method
        (method_declaration name: (_) @name)
        (local_function_statement name: (_) @name body: (_)) @method
        (class_declaration name: (_) @owner) @class
        (struct_declaration name: (_) @owner) @class
        (interface_declaration name: (_) @owner) @class
        (record_declaration name: (_) @owner) @class
        (base_list (_) @supertype)
        (field_declaration (variable_declaration (variable_declarator name: (_) @field)))
        (property_declaration name: (_) @field)
        [(comment) (documentation_comment)] @comment
    """,
    convention="pascal",
    reserved=frozenset(),  # Every keyword is in lower case.
    markup=(
        (_STARS + r"|^[ \t]*///", ""),
        (r"(?s)\A(?:.*?<summary>\s*(?:<para>)?(.*?)</(?:summary|para)>)?.*", r"\1"),
        (r"""<\w+\s+\w+\s*=\s*["'](?:\w:)?(?:[\w.]*\.)?(\w+)[^>]*/>""", r"\1"),
        (r"</?\w[^>]*>", ""),
    ),
    doc_marker="///",
    frame=("class C {", "}"),
)

PYTHON = Language(
    name="python",
    suffixes=(".py",),
    grammar="tree_sitter_python",
    query="""
        (function_definition name: (_) @name) @method
        (class_definition name: (_) @owner) @class
        (class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)]
            @supertype))
        (class_definition body: (block (expression_statement (assignment left: (identifier)
            @field))))
        (assignment left: (attribute object: (identifier) @self attribute: (_) @field)
            (#eq? @self "self"))
        (block . (expression_statement . [(string) (concatenated_string)] .) @docstring)
        (comment) @comment
    """,
    convention="snake",
    reserved=frozenset(keyword.kwlist),
    markup=(
        (r"""\A[rRuU]?["']+\s*|["']+\Z""", ""),
        (r"(?s)(?:\A|\n)\s*(?::\w+[ :](?!`)|@\w|>>>|\w+:?\n\s*---|(?:Args|Returns):).*", ""),
        (r"(?::\w+)+:`~?(?:[\w.]*\.)?([^`<]*)[^`]*`", r"\1"),
        (r"\b[LCI]\{(?:[\w.]*\.)?([^}]*)\}", r"\1"),
    ),
    decorated="decorated_definition",
    empty_body="pass",
    affixes=True,
)

LANGUAGES = {language.name: language for language in (JAVA, CSHARP, PYTHON)}
BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}


def language_named(name: str) -> Language:
    """A language by its name or its suffix, in any case: `csharp`, `C#` or `cs`."""
    key = str(name).lower().replace("#", "sharp").replace("_", "")
    if found := LANGUAGES.get(key) or BY_SUFFIX.get(f".{key}"):
        return found
    raise OptionError(f"language is {name!r}; choose from {', '.join(LANGUAGES)}")


@cache
def grammar_of(language: Language) -> "tree_sitter.Language":
    import tree_sitter

    return tree_sitter.Language(import_module(language.grammar).language())
