"""The languages that gistgraph reads. Each is a row of data."""

import keyword
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from gistgraph.errors import OptionError

if TYPE_CHECKING:
    import tree_sitter


@dataclass(frozen=True)
class Customs:
    """Patterns that tell a method's role. Its head is what stands before its name."""

    body: str  # What ends the signature.
    universal: str  # Names that every class inherits.
    entry: str  # Names by which the runtime or a framework finds a method.
    override: str  # In the head of an override.
    final: str  # At the start of a method that cannot be an override unless its head says so.
    test: str  # In the head of a test, or of its set-up.
    handler: str  # In the head of a method that a framework calls.
    plain: str  # Supertypes from outside a project whose only methods are among the next.
    inherited: str
    typed: bool = True  # Whether the head gives the type of the result.
    partial: bool = False  # Whether one part of a class may list supertypes for another.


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
    customs: Customs
    doc_form: str  # A doc comment around its sentence.
    escapes: tuple[tuple[str, str], ...]  # Replacements that keep a sentence mere text in there.
    docstrings: bool = False  # Whether a doc comment stands in the body, not above the method.
    imperative: bool = False  # Whether it says "Return" rather than "Returns".
    decorated: str | None = None  # The node that joins a method to its decorators.
    empty_body: str = ""
    frame: tuple[str, str] = ("", "")  # What a lone method needs around it in order to parse.
    affixes: bool = False  # Whether `_name` and `__name__` mean something.


_STARS = r"(?m)\A/\*+|\*+/\Z|^[ \t]*(?:\*+(?!/)|///)"
_XML = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("*/", "*&#47;"))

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
    customs=Customs(
        body=r"\{",
        universal="toString|equals|hashCode|clone|finalize",
        entry="main|premain|agentmain|(read|write)Object|readResolve|writeReplace",
        override=r"@(java\.lang\.)?Override\b",
        final=r"[^(]*\b(private|static)\b",
        test=r"@[\w.]*(Test|TestFactory|Theory|Benchmark|(Before|After)(Each|All|Class|Method)?)\b",
        handler=r"@[\w.]*(Mapping|GET|POST|PUT|PATCH|DELETE|Path|Operation|Bean|Provides|Listener"
        r"|Handler|Subscribe|Scheduled|PostConstruct|PreDestroy|Command|FXML|Tool|On[A-Z]\w+)\b",
        plain="Object|Serializable|Cloneable|(Auto)?Closeable|Runnable|Callable|Comparable"
        "|Comparator|Iterable",
        inherited="close|run|call|compare(To)?|iterator",
    ),
    doc_form="/** {} */",
    # The compiler reads \u002a as a star even in a comment.
    escapes=(*_XML, ("@", "&#64;"), ("\\", "&#92;")),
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
        (_STARS, ""),
        (r"(?s)\A(?:.*?<summary>\s*(?:<para>)?(.*?)</(?:summary|para)>)?.*", r"\1"),
        (r"""<\w+\s+\w+\s*=\s*["'](?:\w:)?(?:[\w.]*\.)?(\w+)[^>]*/>""", r"\1"),
        (r"</?\w[^>]*>", ""),
    ),
    customs=Customs(
        body=r"\{|=>",
        universal="ToString|Equals|GetHashCode",
        entry="Main|Dispose(Async)?|Get(Async)?Enumerator|Deconstruct|GetAwaiter|GetObjectData"
        "|Invoke(Async)?|Configure(Services)?|Awake|(Fixed|Late)Update",
        override=r"\b(override|partial)\b|\.\s*\Z",
        final=r"(?![^(]*\bpublic\b)|[^(]*\bstatic\b",
        test=r"[\[,]\s*[\w.]*(Test(Case(Source)?|Method|Initialize|Cleanup)?|Fact|Theory|SetUp"
        r"|TearDown|Benchmark)\s*[\](,]",
        handler=r"[\[,]\s*(Http[A-Z]\w+|Route|Function(Name)?|\w*Command|\w*Tool|KernelFunction"
        r"|WebMethod|JSInvokable|On[A-Z]\w+)\s*[\](,]",
        # A class's methods are overridden only with the keyword.
        plain=r"(?!I[A-Z])\w+|I(Async)?(Disposable|Enumerable)|IEquatable|ICompar(able|er)"
        "|ICloneable|IEqualityComparer",
        inherited="Dispose(Async)?|Get(Async)?Enumerator|Compare(To)?|Clone",
        partial=True,
    ),
    doc_form="/// <summary>\n/// {}\n/// </summary>",
    escapes=_XML,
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
    customs=Customs(
        body=":",
        universal=r"__\w+__",
        entry=r"main|_[a-z]\w*[a-z]_|pytest_\w+",
        override=r"@([\w.]+\.(setter|deleter)|(\w+\.)*overrides?)\b",
        final=r"(?!@staticmethod)(?![^(]*\(\s*(self|cls)\b)",
        test=r"@(pytest\.|fixture\b)",
        # Any decorator may register a function, or publish its docstring, but for these.
        handler=r"(?m)^@(?!(\w+\.)*((static|class|abstract)method|\w*property|\w*cache|wraps|final"
        r"|\w*contextmanager)\b)",
        plain=r"object|ABC|Generic|Protocol|NamedTuple|(Int|Str)?Enum|\w*(Exception|Error)",
        inherited="add_note|with_traceback",
        typed=False,
    ),
    doc_form='"""{}"""',
    escapes=(("\\", "\\\\"), ('"', '\\"')),
    docstrings=True,
    imperative=True,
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
