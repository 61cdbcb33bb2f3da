import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest


class Server(httpx.Client):
    """A client of the real command, which runs on a free loopback port."""

    def __init__(self, process):
        line = process.stderr.readline()
        found = re.fullmatch(r"gistgraph: serving at (http://127\.0\.0\.1:\d+/)\n", line)
        assert found, line
        super().__init__(base_url=found[1], timeout=60, trust_env=False)
        self.process = process

    def summarize(self, **fields):
        return self.post("/v1/summarize", json=fields)

    def upload(self, name, data, **fields):
        return self.post("/v1/summarize", files={"file": (name, data)}, data=fields)

    def workers(self):
        found = set()
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                if "spawn_main" in " ".join(child.cmdline()):
                    found.add(child)
        return found


@pytest.fixture(scope="session")
def serving():
    """Start a server. Whatever a test does to it, it must print nothing more."""

    @contextmanager
    def start(*options, token=None):
        environment = {k: v for k, v in os.environ.items() if k != "GISTGRAPH_TOKEN"}
        process = subprocess.Popen(
            [sys.executable, "-m", "gistgraph", "serve", "--port=0", "--jobs=1", *options],
            env=environment | ({"GISTGRAPH_TOKEN": token} if token else {}),
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        try:
            with Server(process) as server:
                yield server
        finally:
            process.kill()
            messages = process.communicate(timeout=60)[1]  # Every child holds this pipe.
        assert messages == ""

    return start


@pytest.fixture(scope="package")
def server(serving):
    with serving("--max-megabytes=2") as running:
        yield running


@pytest.fixture(scope="session")
def token():
    return "correct-horse-battery"


@pytest.fixture(scope="package")
def locked(serving, token):
    with serving(token=token) as running:
        yield running
