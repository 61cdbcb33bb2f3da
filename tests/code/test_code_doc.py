"""`doc`: where comments go, what is kept, and which sentences are trusted."""

import ast
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from gistgraph import InputError, MethodDoc, add_docs
from gistgraph.cli import app
from gistgraph.code.documenting import edit_for, save
from gistgraph.code.edits import inserted
from gistgraph.code.languages import CSHARP, JAVA, PYTHON
from gistgraph.code.methods import parse
from gistgraph.code.proof import only_documented
from gistgraph.code.soundness import Soundness
from gistgraph.code.sources import text_of
from gistgraph.code.spelling import imperative

# A line that starts with + is one that `doc` adds.
PYTHON_EDIT = '''\
def first(
    a: dict = {1: 2},
) -> int:  # 水: a comment
+    """Do it."""
    # Another.
    return 1
class Tank:
\t@staticmethod
\tasync def fill():
+\t\t"""Do it."""
\t\tdef inner(a):
\t\t\t# type: (int) -> int
+\t\t\t"""Do it."""
\t\t\treturn a
\t@overload
\tdef size(self): ...
\tdef joined(self): \\
\t\treturn 1
\tdef kept(self):
\t\t# First.
\t\t'Mine.'
\tdef bracketed(self):
\t\t("Mine.")
def last():
+  """Do it."""
  pass'''
JAVA_EDIT = """\
class Tank {
  // An ordinary comment.
+  /** Do it. */
  @Deprecated
  @SuppressWarnings({"a",
      "b"})
  public int
      depth() { return 1; }
  /** Mine. */
  // More.
  void kept() { }
  @Deprecated /** Mine. */ void between() { }
  /// Mine, in Markdown.
  void newer() { }
  int size; int shared() { return 1; }
}"""
CSHARP_EDIT = """\
class Tank {
    #region Filling
+    /// <summary>
+    /// Do it.
+    /// </summary>
    [Obsolete] [Pure]
    [return: NotNull]
    public int Fill() => 1;
    #endregion
    /// <summary>Mine.</summary>
#pragma warning disable CS1998 // Why.
    async Task Kept() { }
}
"""
EDITS = {"a.py": PYTHON_EDIT, "a.java": JAVA_EDIT, "a.cs": CSHARP_EDIT}
LANGUAGES = {"a.py": PYTHON, "a.java": JAVA, "a.cs": CSHARP}
FORMS = [
    ("utf-8", "", "\n"),
    ("utf-8", "\ufeff", "\r\n"),
    ("utf-8", "", "\r"),
    ("utf-16-le", "\ufeff", "\r\n"),
    ("utf-16-be", "\ufeff", "\n"),
    ("gbk", "", "\n"),
]
GETTER = "def get_water_level(self):\n    return self._water_level\n"


def versions(edit, codec="utf-8", mark="", end="\n"):
    before = "\n".join(line for line in edit.split("\n") if not line.startswith("+"))
    after = edit.replace("\n+", "\n")
    return [(mark + text.replace("\n", end)).encode(codec) for text in (before, after)]


def documented(data, language, sentence="Do it."):
    parsed = parse(text_of(data), language)
    docs = {
        index: MethodDoc(method.name, method.line, sentence, 1)
        for index, method in enumerate(parsed.methods)
        if method.doc is None
    }
    return inserted(data, edit_for(data, parsed, docs).additions)


def run(*arguments):
    result = CliRunner().invoke(app, ["doc", "--jobs=1", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)
    return tmp_path


@pytest.mark.parametrize("form", FORMS, ids=repr)
@pytest.mark.parametrize("name", EDITS)
def test_comments_go_in_their_place_and_every_other_byte_is_kept(name, form):
    before, after = versions(EDITS[name], *form)
    assert documented(before, LANGUAGES[name]) == after
    assert documented(after, LANGUAGES[name]) == after


def test_a_latin_1_file_stays_one():
    edit = '# coding: latin-1\ndef f():\n+    """Do it."""\n    return "é"'
    before, after = versions(edit, "latin-1")
    assert documented(before, PYTHON) == after
    assert documented(before, PYTHON, "Do 水.") == before


def test_markup_in_a_sentence_stays_text():
    sentence = r"a < b && c */ @d \u002a"
    java = documented(b"class A {\nvoid f() { }\n}", JAVA, sentence)
    assert b"/** a &lt; b &amp;&amp; c *&#47; &#64;d &#92;u002a */\n" in java
    assert b"/// a &lt; b &amp;&amp; c" in documented(
        b"class A {\nvoid F() { } }", CSHARP, sentence
    )


@given(st.text("\"'\\*/<>&@{} \n\r\u2028é#uN0a", min_size=1))
def test_any_sentence_leaves_the_code_as_it_was(sentence):
    (function,) = ast.parse(documented(b"def f():\n    pass", PYTHON, sentence)).body
    assert ast.get_docstring(function, clean=False) == " ".join(sentence.split())
    for language in (JAVA, CSHARP):
        source = "class A {\n  int f() { return 1; }\n}"
        (method,) = parse(
            documented(source.encode(), language, sentence).decode(), language
        ).methods
        assert method.doc is not None
        assert method.code == parse(source, language).methods[0].code


NOISE = [
    *"\n\r\t \f;(){}:é\u2028\ufeff",
    "\\\n",
    "# c\n",
    "// c\n",
    "/** d */",
    '"s"',
    "@a\n",
    "#if A\n",
]


@given(st.sampled_from(sorted(EDITS)), st.sampled_from(FORMS), st.data())
def test_an_edit_of_any_damaged_file_only_adds_its_comments(name, form, data):
    text, (codec, mark, end) = versions(EDITS[name])[0].decode(), form
    for noise in data.draw(st.lists(st.sampled_from(NOISE), min_size=1, max_size=2)):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + noise + text[at:]
    before = (mark + text.replace("\n", end)).encode(codec, "replace")
    after = documented(before, LANGUAGES[name])
    assert documented(after, LANGUAGES[name]) == after
    added = r'[ \t\f]*("""Do it\."""|/\*\* Do it\. \*/|/// (</?summary>|Do it\.))(\r\r?\n|\r|\n)'
    old, new = (re.sub(added, "", each.decode(codec)) for each in (before, after))
    assert new == old


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        (JAVA, "class A { void f() { } int b = 1; }", "class A { /** A. */ void f() { } int b; }"),
        (JAVA, "class A { /** B. */ void f() { } }", "class A { /** A. */ void f() { } }"),
        (CSHARP, "class A { int F() => 1; }", "class A { /// A.\n int F() => 2; }"),
        (PYTHON, "def f():\n a\nb", "def f():\n 'A.'\n a\n b"),
        (PYTHON, "def f():\n ('B.')", "def f():\n 'A.'\n ('B.')"),
        (PYTHON, "def f():\n print a\nb", "def f():\n 'A.'\n print a\n b"),
    ],
)
def test_the_proof_refuses_any_other_change(language, old, new):
    versions = old.encode(), parse(old, language), new.encode(), parse(new, language)
    assert not only_documented(*versions, added=1)


def test_a_file_with_a_syntax_error_gets_suggestions_but_no_edit(folder):
    files = {
        "a.py": GETTER + "def broken(:\n    pass\n",
        "a.java": "class A {\n  int getSize() { return size; }\n  int f() { return 1 +; }\n}",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    result = run(".", "--write", "--format=json", "--min-score=0")
    assert len(result.stdout.splitlines()) == result.stderr.count("could not be proven safe") == 2
    assert {name: Path(name).read_text() for name in files} == files
    newer = b"def f[T](a: T):\n    return a\n"
    assert b'"""Do it."""' in documented(newer, PYTHON)


def test_git_applies_the_diff_and_gets_what_write_writes(folder, monkeypatch):
    (folder / "src").mkdir()
    monkeypatch.chdir("src")
    originals = {
        Path(f'{number} "é"'[: 1 + number] + name): versions(edit, *form)[0]
        for number, form in enumerate(FORMS)
        for name, edit in EDITS.items()
    }
    for path, data in originals.items():
        path.write_bytes(data)
    options = str(folder / "src"), "--all", "--min-score=0"
    diff = run(*options).stdout_bytes
    assert {path: path.read_bytes() for path in originals} == originals
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    applied = {path: path.read_bytes() for path in originals}
    for path, data in originals.items():
        assert applied[path] != data
        path.write_bytes(data)
    run(*options, "--write")
    assert {path: path.read_bytes() for path in originals} == applied
    assert not run(*options).stdout


def test_a_write_keeps_links_and_permissions_and_happens_once(folder):
    real, link = Path("real.py"), Path("link.py")
    real.write_text(GETTER)
    real.chmod(0o750)
    link.symlink_to(real)
    assert run("link.py").stdout.startswith("--- a/real.py\n")
    assert run("link.py", ".", "--write").stderr == "gistgraph: link.py: added 1 doc comment\n"
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, real.read_text()) == (0o750, add_docs(GETTER, "python"))
    written = real.stat().st_mtime_ns
    assert not run(".", "--write").output
    assert real.stat().st_mtime_ns == written
    with pytest.raises(InputError, match="changed while"):
        save(real, GETTER.encode(), b"lost")
    assert sorted(os.listdir()) == [".git", "link.py", "real.py"]  # noqa: PTH208


def test_tests_overrides_and_handlers_need_all(folder):
    body = "(self):\n        return self.size\n"
    Path("base.py").write_text('class Base:\n    def inherited(self):\n        """Mine."""')
    Path("test_a.py").write_text(GETTER)
    Path("a.py").write_text(
        f"class A(Base):\n    def own{body}    @property\n    def plain{body}"
        f"    def inherited{body}    def __len__{body}    def test_it{body}"
        f"    @app.command()\n    def handler{body}    def short(self): return 1\n"
    )

    def names(*options):
        lines = run("a.py", "test_a.py", "--format=json", *options).stdout.splitlines()
        return [json.loads(line)["name"] for line in lines]

    assert names("--min-score=0") == ["own", "plain", "short"]
    assert len(names("--min-score=0", "--all")) == 8
    Path("gistgraph.toml").write_text("[doc]\nmin-score = 1")
    assert not names("--all")


@pytest.mark.parametrize(
    ("code", "sound", "unsound"),
    [
        (
            "int getWaterLevel() { return level; }",
            "Returns the water level.",
            ["Returns the water.", "Sets the water level.", "Returns the water level in metres."],
        ),
        (
            "boolean isEmpty() { return size == 0; }",
            "Returns true if this tank is empty.",
            ["Returns true if the empty.", "Returns true if this tank is not empty."],
        ),
        ("void getReady() { pump.start(); }", None, ["Gets the ready."]),
        ("void drain() { }", None, ["Drains the tank."]),
        ("void copyInToOut() { pump(); }", None, ["Copies the out to in in."]),
    ],
)
def test_a_sentence_is_trusted_as_far_as_the_code_bears_it_out(code, sound, unsound):
    soundness = Soundness(parse(f"class Tank {{ {code} }}", JAVA).methods[0])
    assert sound is None or soundness(sound) > 0.8
    assert max(map(soundness, unsound)) <= 0.6


def test_python_docstrings_are_imperative():
    sentences = ["Copies and flushes the rows.", "Status of a tank.", "Process it.", "Gets it."]
    expected = ["Copy and flush the rows.", "Status of a tank.", "Process it.", "Get it."]
    assert [*map(imperative, sentences)] == expected
    docstring = ast.get_docstring(ast.parse(add_docs(GETTER, "python")).body[0])
    assert docstring.split()[0] in ("Get", "Return")
