"""`check`: what it reports, what it leaves alone, and its place in a repository."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import gistgraph
from gistgraph import InputError, ModelError, OptionError, Suggester, check_names
from gistgraph.cli import app

STORED = Path(__file__).parent.parent / "stored"
GETTER = "    def set_water_level(self):\n        return self._water_level\n"
OTHER = "    def set_valve_count(self):\n        return self._valve_count\n"
TANK = f"class Tank:\n{GETTER}"


def run(*arguments, status):
    result = CliRunner().invoke(
        app, ["check", "--jobs=1", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def flagged(*arguments, status=1):
    lines = run(*arguments, "--format=json", status=status).stdout.splitlines()
    return [(record["path"], record.get("name")) for record in map(json.loads, lines)]


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def git(*arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    # A folder above the project that is called `tests` must not silence it.
    (root := tmp_path / "tests" / "project").mkdir(parents=True)
    monkeypatch.chdir(root)
    git("init")
    return root


@pytest.mark.parametrize(
    ("language", "source", "suggestion"),
    [
        ("java", "class A { int setWaterLevel() { return waterLevel; } }", "getWaterLevel"),
        ("csharp", "class A { void GetSize(int size) { this.size = size; } }", "SetSize"),
        ("python", TANK, "get_water_level"),
        ("python", "def min_value(values):\n    return max(values)", "max_value"),
        ("java", "class A { void open() throws IOException { stream.close(); } }", "close"),
    ],
)
def test_an_opposite_is_caught_and_turned_round(language, source, suggestion):
    (finding,) = check_names(source, language)
    assert (finding.suggestion, finding.reason) == (suggestion, "says the opposite of its body")
    assert source.splitlines()[finding.line - 1][finding.column - 1 :].startswith(finding.name)
    assert not check_names(source.replace(finding.name, suggestion), language)


def test_a_foreign_name_and_a_broken_promise_are_caught_but_not_a_rare_word():
    source = """class Tank {
      int sendInvoiceEmail() { return waterLevel; }
      void isValveListed(Valve valve) { valves.add(valve); }
      int getZyzzyvaCount() { return zyzzyvas.size(); }
      int level() { return waterLevel; }
    }"""
    foreign, promise = check_names(source, "java")
    assert (foreign.suggestion, foreign.reason) == ("getWaterLevel", "does not fit its body")
    assert (promise.suggestion[:3], promise.reason) == ("add", "returns nothing")


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("java", "class A { @Override public int N() { return size; } }"),
        ("java", "class A implements Outside { public int N() { return size; } }"),
        ("java", "interface B { int N(); } class A implements B { public int N() {return size;} }"),
        ("java", "class A { B b = new B() { public int N() { return size; } }; }"),
        ("java", "class A { @Test int N() { return size; } }"),
        ("java", "class ATest { int N() { return size; } }"),
        ("java", 'class A { @GetMapping("/a") int N() { return size; } }'),
        ("java", "class A { int N() { throw new UnsupportedOperationException(); } }"),
        ("java", "class A {\n // gistgraph: ignore\n @Deprecated\n int N() { return size; } }"),
        ("csharp", "class A : B { public override int N() => size; }"),
        ("csharp", "class A : IB { int IB.N() => size; }"),
        ("csharp", "class A : IOutside { public int N() => size; }"),
        ("csharp", "partial class A : IB { } partial class A { public int N() => size; }"),
        ("csharp", "class A { [Fact] public int N() => size; }"),
        ("csharp", "class A { int N() => size; // gistgraph: ignore\n }"),
        ("python", "class A(outside.B):\n    def N(self):\n        return self.size"),
        ("python", "class A(outside.A):\n    def N(self):\n        return self.size"),
        ("python", "@app.route('/')\ndef N():\n    return size"),
        ("python", "def N(\n    self,\n):  # gistgraph: ignore\n    return self.size"),
    ],
)
def test_it_is_silent_on_a_name_that_the_author_did_not_choose(language, source):
    assert not check_names(source.replace("N(", "setSize("), language, min_score=0)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("java", "class A { public static void main(String[] a) { this.size = a; } }"),
        ("java", "class A implements Closeable { public void close() { file = open(path); } }"),
        ("csharp", "class A { static int Main() => size; }"),
        ("python", "class A:\n    def __len__(self):\n        self.file.close()"),
    ],
)
def test_it_is_silent_on_names_that_the_language_chose(language, source):
    assert not check_names(source, language, min_score=0)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("java", "class A implements Serializable { public int N() { return size; } }"),
        ("java", "class A extends Outside { private int N() { return size; } }"),
        ("java", "class A extends B { @Override void f() {} public int N() { return size; } }"),
        ("csharp", "class A : Outside { public int N() => size; }"),
        ("python", "class B: ...\nclass A(B):\n    def N(self):\n        return self.size"),
    ],
)
def test_a_subclass_still_answers_for_its_own_names(language, source):
    assert check_names(source.replace("N(", "setSize("), language)


def test_supertypes_are_found_in_files_that_were_not_named():
    write(
        {
            "base.py": "class Top:\n    def set_water_level(self): ...\nclass Vessel(Top): ...",
            "plant/tank.py": f"class Tank(Vessel):\n{GETTER}{OTHER}",
            "tests/tank.py": TANK,
            "plant/tank_test.py": TANK,
        }
    )
    for path in (".", "plant", "plant/tank.py"):
        assert flagged(path) == [("plant/tank.py", "set_valve_count")]
    assert not run("tests/tank.py", status=0).output


def test_each_format_points_at_the_name(monkeypatch):
    write({"src/a, b%.java": "class É { /* 水 */ int setSize() { return size; } }"})
    monkeypatch.chdir("src")
    message = "setSize says the opposite of its body; consider getSize"
    assert run(".", status=1).stdout.startswith(f"a, b%.java:1:23: {message} (")
    assert run(".", "--format=github", status=1).stdout == (
        "::warning file=src/a%2C b%25.java,line=1,col=23,endColumn=30,title=misleading-name::"
        f"{message}\n"
    )
    record = json.loads(run(".", "--format=json", status=1).stdout)
    assert {"path", "line", "name", "suggestion", "score"} < set(record)
    log = json.loads(run(".", "gone.py", "--format=sarif", status=2).stdout)
    (sarif,) = log["runs"]
    assert sarif["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a%2C%20b%25.java"},
        "region": {"startLine": 1, "startColumn": 23, "endColumn": 30},
    }
    assert (log["version"], sarif["invocations"][0]["executionSuccessful"]) == ("2.1.0", False)


def test_bad_files_are_reported_and_the_rest_go_on(cli):
    write(
        {
            ".gitignore": "build/",
            "build/a.py": TANK,
            "deep.py": "def deep():\n    return " + "(\n" * 5000 + "1" + ")" * 5000,
            "made.py": "# @generated\n" + TANK,
            "part.py": TANK + "def broken(:\n    pass\n",
        }
    )
    for _ in ("first", "from the cache"):
        done = cli("check", ".", "--format=json", status=2)
        names = [json.loads(line).get("name") for line in done.stdout.splitlines()]
        assert names == [None, "set_water_level"]
        reported = [line.split(":")[1].strip() for line in done.stderr.splitlines()]
        assert reported == ["deep.py", "made.py", "part.py"]
    assert flagged("made.py")
    assert not flagged("made.py", "--skip-generated", status=0)


@pytest.mark.parametrize(
    ("name", "prefix"), [("gistgraph.toml", ""), ("pyproject.toml", "tool.gistgraph.")]
)
def test_settings_come_from_the_nearest_file(name, prefix):
    write({"src/old/a.py": TANK, "src/b.py": TANK + OTHER, "src/pyproject.toml": "not = [toml"})
    write({name: f'{prefix}exclude = ["old/"]\n{prefix}check.ignore-names = ["*_valve_*"]'})
    assert flagged("src", "src/old/a.py") == [("src/b.py", "set_water_level")]
    write({name: f"{prefix}check.min-score = 1"})
    assert not flagged("src", status=0)
    assert len(flagged("src", "--min-score=0.5")) == 3
    for fault in ("colour = 1", "check.min-score = 7", "exclude = [1]", "exclude = ["):
        write({name: prefix + fault})
        with pytest.raises(OptionError, match=name):
            run("src", status=2)


def test_since_reports_only_changed_methods():
    write({"same.py": TANK, "edited.py": TANK + "\n" * 9, "moved.py": "import os\n" * 20 + TANK})
    git("add", ".")
    git("commit", "-m", "first")
    git("branch", "base")
    git("mv", "moved.py", "renamed.py")
    git("commit", "-m", "second")
    assert not flagged(".", "--since=base", status=0)
    write({"edited.py": f"class Tank:\n{OTHER}    # Moved down.\n{GETTER}", "new é.py": TANK})
    expected = [("edited.py", "set_valve_count"), ("new é.py", "set_water_level")]
    assert flagged(".", "--since=base") == expected
    for ref in ("nowhere", "--all"):
        with pytest.raises(OptionError, match="shares no history"):
            run(".", f"--since={ref}", status=2)


def test_a_baseline_accepts_old_findings_only(monkeypatch):
    write({"plant/tank.py": TANK, "other.py": TANK})
    run(".", "--write-baseline", status=0)
    write({"plant/tank.py": f"\n\nclass Tank:\n{OTHER}{GETTER}"})
    monkeypatch.chdir("plant")
    assert flagged(".") == [("tank.py", "set_valve_count")]
    run("tank.py", "--write-baseline", status=0)
    assert not flagged("..", status=0)
    with pytest.raises(InputError, match="is not a baseline"):
        run(".", "--write-baseline", "--baseline=tank.py", status=2)


@pytest.mark.parametrize("folder", sorted(STORED.glob("baseline-*")), ids=lambda path: path.name)
def test_a_stored_baseline_still_opens(folder):
    write({"plant/tank.py": TANK + OTHER})
    shutil.copy(folder / "gistgraph-baseline.json", ".")
    assert flagged(".") == [("plant/tank.py", "set_valve_count")]


def test_the_cache_spares_the_model_and_is_never_stale(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write({"tank.py": f"class Tank(Vessel):\n{GETTER}", "base.py": "class Vessel: ..."})
    first = run(".", status=1).stdout
    with monkeypatch.context() as patch:
        patch.delattr(Suggester, "load")
        assert run(".", status=1).stdout == first
    (cached,) = (tmp_path / "cache").rglob("*.json")
    cached.write_text("{damaged")
    assert run(".", status=1).stdout == first
    write({"base.py": "class Vessel:\n    def set_water_level(self): ..."})
    assert not flagged(".", status=0)
    write({"tank.py": f"class Tank(Vessel):\n{OTHER}"})
    assert flagged(".") == [("tank.py", "set_valve_count")]


def test_a_model_from_before_check_says_how_to_bring_it_up_to_date():
    with pytest.raises(ModelError, match="train --init"):
        Suggester.load(STORED / "code-1").check_names(TANK, "python")
    assert isinstance(check_names(TANK, "python")[0], gistgraph.Finding)


def test_the_manual_and_the_hooks_are_true(cli, repository, capsys):
    root = STORED.parent.parent
    pages = "".join((root / "docs" / n).read_text("utf-8") for n in ("check.md", "doc-comments.md"))
    blocks = re.findall(r"```(\w+)\n(.*?)```", pages, re.DOTALL)
    shutil.copytree(root / "examples", "examples")
    write({"pyproject.toml": dict(blocks)["toml"]})
    for kind, text in blocks:
        if kind == "python":
            exec(text, {})
            assert capsys.readouterr().out
        elif kind == "console":
            command, _, shown = text.removeprefix("$ gistgraph ").partition("\n")
            printed = cli(*command.split(), status=int("check" in command)).stdout
            wording = re.compile(r'; consider .*|""".*')  # That is the model's, and may change.
            assert wording.sub("", printed) == wording.sub("", shown)
    hooks = (root / ".pre-commit-hooks.yaml").read_text()
    for status, entry in zip((1, 0), re.findall("entry: gistgraph (.*)", hooks), strict=True):
        cli(*entry.split(), "examples/basket.py", status=status)
    assert '"""' in Path("examples/basket.py").read_text()
