"""What the tests of runs share: a corpus, and the command in this process or in its own."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from click.testing import CliRunner

from gistgraph.cli import app

COMMAND = [sys.executable, "-m", "gistgraph", "summarize"]


def write_corpus(path, count):
    """Long lines with short texts: many shards for little work. Two lines are bad."""
    lines = [
        json.dumps({"id": n, "text": f"Gate {n} is shut. The lake rose by {n} feet.", "n": n})
        + " " * 20_000
        for n in range(count)
    ]
    lines[1], lines[-2] = '{"text": ', '{"id": -1}'
    Path(path).write_text("\n".join(lines) + "\n")
    return str(path)


def summarize(*arguments):
    """The exit status and the messages."""
    done = CliRunner().invoke(app, ["summarize", *map(str, arguments)], catch_exceptions=False)
    return done.exit_code, done.stderr


def until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.005)
    raise AssertionError("it never happened")


@contextmanager
def under_way(*arguments, output, **options):
    """The real command, once it has saved some new results."""
    journal = Path(output).with_name(f".{Path(output).name}.resume")

    def size():
        return journal.stat().st_size if journal.exists() else 0

    before = size()
    command = [*COMMAND, *map(str, arguments), "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            until(lambda: size() > before + 1000 or process.poll() is not None)
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            process.kill()


def hidden():
    return sorted(path.name for path in Path().glob(".*"))
