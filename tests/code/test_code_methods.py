"""Finding methods, and keeping comments and declared names out of what a model sees."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistgraph import InputError, OptionError
from gistgraph.code.comments import summary_of
from gistgraph.code.languages import CSHARP, JAVA, LANGUAGES, PYTHON, language_named
from gistgraph.code.methods import MAX_BYTES, parse
from gistgraph.code.structure import EDGES, GraphSettings, structure_of

JAVA_SOURCE = """\
class Tank extends a.b.Vessel<Water> implements Drain {
  private int level, limit;
  abstract void seal();
  Tank() { }
  /** Returns the {@code level}. More. */
  @Override
  public int
      depth() { return level; /* secret */ }
  // An ordinary comment.
  void watch() {
    start(new Watcher() { public void notice() { watch(); } });
  }
}
"""
CSHARP_SOURCE = """\
namespace Plant;
class Tank : Vessel, IDrain {
    int level;
    public int Limit { get; set; }
    /// <summary>
    /// Fills the <see cref="T:Plant.Tank"/> by <paramref name="amount"/>.
    /// </summary>
    [Obsolete] [Pure]
    public void Fill(int amount) { int Twice(int x) => 2 * x; level += Twice(amount); }
    bool IDrain.Empty() => level == 0; // secret
}
"""
PYTHON_SOURCE = '''\
def first(): ...
class Tank(Vessel, metaclass=Meta):
    limit: int = 3
    @staticmethod
    @other(1)
    async def fill(
        self,
    ):  # secret
        """Fill the tank.

        More."""
        def inner():
            "Only this."
        self.level = inner()
    def size(self): return 1
def last():
\tpass'''


def outline(source, language):
    return [(m.name, m.line, m.doc) for m in parse(source, language).methods]


def words(method, task="name", **changes):
    return [word[0] for word in structure_of(method, task, GraphSettings(**changes)).words]


def test_java_methods_with_a_body_are_found_at_the_line_of_their_name():
    assert outline(JAVA_SOURCE, JAVA) == [
        ("depth", 8, "Returns the level"),
        ("watch", 10, None),
        ("notice", 11, None),
    ]
    depth, _, notice = parse(JAVA_SOURCE, JAVA).methods
    assert (depth.owner, depth.supertypes, depth.fields) == ("Tank", "Vessel Drain", "level limit")
    assert (notice.owner, notice.supertypes) == ("", "Watcher")


def test_csharp_has_local_functions_expression_bodies_and_properties():
    assert outline(CSHARP_SOURCE, CSHARP) == [
        ("Fill", 9, "Fills the Tank by amount"),
        ("Twice", 9, None),
        ("Empty", 10, None),
    ]
    assert parse(CSHARP_SOURCE, CSHARP).methods[0].fields == "level Limit"


def test_python_has_decorated_nested_and_one_line_functions():
    assert outline(PYTHON_SOURCE, PYTHON) == [
        ("first", 1, None),
        ("fill", 6, "Fill the tank"),
        ("inner", 12, "Only this"),
        ("size", 15, None),
        ("last", 16, None),
    ]
    fill = parse(PYTHON_SOURCE, PYTHON).methods[1]
    assert (fill.owner, fill.supertypes, fill.fields) == ("Tank", "Vessel", "limit level")
    assert fill.code == (
        "@staticmethod\n@other(1)\nasync def __NAME__(\n    self,\n):\n"
        "    def __OTHER__():\n        pass\n    self.level = inner()"
    )


def test_comments_and_declared_names_are_hidden_but_calls_are_not():
    depth, watch, _ = parse(JAVA_SOURCE, JAVA).methods
    assert not {"depth", "secret", "Returns", "watch", "seal"} & set(words(depth))
    assert "depth" in words(depth, "doc")
    assert words(watch).count("watch") == 1
    assert "notice" not in words(watch) + words(watch, "doc")


@pytest.mark.parametrize(
    ("source", "language"),
    [(JAVA_SOURCE, JAVA), (CSHARP_SOURCE, CSHARP), (PYTHON_SOURCE, PYTHON)],
    ids=list(LANGUAGES),
)
def test_line_ends_and_a_byte_order_mark_change_nothing(source, language):
    for ending in ("\r\n", "\r"):
        assert parse("\ufeff" + source.replace("\n", ending), language) == parse(source, language)


def test_the_graph_has_the_papers_edges():
    (method,) = parse("def f(itemCount):\n    return itemCount + 1", PYTHON).methods
    graph = structure_of(method, "name", GraphSettings())
    labels = dict(enumerate(graph.nodes)) | {word[4]: word[0] for word in graph.words}
    edges = {kind: [] for kind in EDGES}
    for kind, source, target in zip(*[iter(graph.edges)] * 3, strict=True):
        edges[EDGES[kind]].append((labels[source], labels[target]))
    assert words(method)[1:] == ["def", "<name>", "item", "Count", "return", "item", "Count", *"+1"]
    assert edges["InToken"].count(("Count", "identifier")) == 2
    assert edges["LastLexicalUse"] == [("identifier", "identifier")]
    assert edges["NextToken"][-2:] == [("identifier", "+"), ("+", "1")]
    assert ("return_statement", "binary_operator") in edges["Child"]
    assert ("binary_operator", "+") in edges["Child"]
    assert "(" in words(method, punctuation=True)


def test_a_long_method_is_cut():
    (method,) = parse("def f():\n" + "    go(1)\n" * 5000, PYTHON).methods
    assert len(words(method, words=50)) == 51


def test_a_syntax_error_costs_only_its_own_method():
    parsed = parse("class A {\n int a() { return 1 +; }\n int b() { return 2; }\n}", JAVA)
    assert ([method.name for method in parsed.methods], parsed.error_line) == (["b"], 2)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (f"def f():\n    return {'(' * 5000}1{')' * 5000}", "nested over 1,000 deep at line 2"),
        ("#" * (MAX_BYTES + 1), "the limit is 2,000,000"),
    ],
    ids=["deep", "large"],
)
def test_input_past_a_limit_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        parse(source, PYTHON)


@pytest.mark.parametrize(
    ("language", "comment", "summary"),
    [
        (JAVA, "/**\n * Opens a {@link a.Gate#open(int) gate}\n * now\n */", "Opens a gate now"),
        (JAVA, "/** Is a &lt; b, e.g. one? Yes.\n * @return x */", "Is a < b, e.g. one"),
        (JAVA, "/** {@inheritDoc} */", ""),
        (JAVA, "/** @return the size */", ""),
        (CSHARP, "/// <inheritdoc/>", ""),
        (CSHARP, '/// <summary>Is <see langword="null"/>.</summary>', "Is null"),
        (PYTHON, 'r"""Open a :class:`~a.Gate`\n    :param x: y\n    """', "Open a Gate"),
    ],
)
def test_a_summary_is_the_first_sentence_without_markup(language, comment, summary):
    assert summary_of(comment, language) == summary


def test_languages_go_by_their_usual_names():
    assert [language_named(name) for name in ("C#", "c_sharp", "py")] == [CSHARP, CSHARP, PYTHON]
    with pytest.raises(OptionError, match="java, csharp, python"):
        language_named("cobol")


@given(st.data(), st.sampled_from(list(LANGUAGES.values())), st.text(max_size=8))
def test_any_damage_to_a_file_leaves_well_formed_graphs(data, language, noise):
    source = {JAVA: JAVA_SOURCE, CSHARP: CSHARP_SOURCE, PYTHON: PYTHON_SOURCE}[language]
    start = data.draw(st.integers(0, len(source)))
    source = source[:start] + noise + source[start + data.draw(st.integers(0, 20)) :]
    for method in parse(source, language).methods:
        graph = structure_of(method, "doc", GraphSettings())
        assert method.name in source
        assert all(0 <= node < len(graph.nodes) for node in graph.edges[1::3] + graph.edges[2::3])
        assert all(text and not graph.nodes[node] for text, *_, node in graph.words)
