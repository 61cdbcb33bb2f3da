import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import gistgraph

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

os.environ["OMP_NUM_THREADS"] = "1"  # Tiny networks train faster on one thread.

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def summarizer():
    return gistgraph.Summarizer.load()


@pytest.fixture(scope="session")
def article():
    return (ROOT / "examples" / "reservoir.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def cli():
    """Run the real command. It must end with `status`, and never with a traceback."""

    def run(*arguments, stdin="", status=0, cwd=None):
        command = [sys.executable, "-m", "gistgraph", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
