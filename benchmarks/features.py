"""Every feature through Python, the command and HTTP, on a small and a large input.

Python and HTTP are timed with the models loaded, at their best of three if they are quick. The
command is timed with its start-up. The documents are `scisumm` test papers, saved in each format.
"""

import argparse
import gzip
import html
import re
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import docx
import httpx
from harness import GISTGRAPH, header, processor, row
from reportlab.platypus import Paragraph, SimpleDocTemplate

import gistgraph

SIZES = {"small": 5_000, "large": 500_000}  # characters
QUERY = "how was the system evaluated?"


def save(lines, path):
    """One paragraph for each five lines."""
    texts = [" ".join(lines[at : at + 5]) for at in range(0, len(lines), 5)]
    if path.suffix == ".pdf":
        SimpleDocTemplate(str(path)).build([Paragraph(html.escape(text)) for text in texts])
    elif path.suffix == ".docx":
        document = docx.Document()
        for text in texts:
            document.add_paragraph(text)
        document.save(path)
    elif path.suffix == ".html":
        body = "".join(f"<p>{html.escape(text)}</p>\n" for text in texts)
        path.write_text(f"<html><body><article>{body}</article></body></html>", "utf-8")
    elif path.suffix == ".vtt":
        times = [time.strftime("%H:%M:%S.000", time.gmtime(5 * at)) for at in range(len(lines) + 1)]
        cues = (f"{a} --> {b}\n{line}" for a, b, line in zip(times, times[1:], lines, strict=False))
        path.write_text("\n\n".join(["WEBVTT", *cues]), "utf-8")
    else:
        path.write_text("\n\n".join(texts), "utf-8")
    return path


def seconds(work):
    times = []
    while len(times) < 3 and sum(times) < 1.5:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return f"{min(times):.3f}" if min(times) < 1 else f"{min(times):.1f}"


def command(*arguments):
    def run():
        done = subprocess.run([*GISTGRAPH, *map(str, arguments)], capture_output=True)
        assert done.returncode < 2, done.stderr

    return seconds(run)


def document_times(client, path, **asked):
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in asked.items()]
    upload = {"file": (path.name, path.read_bytes())}
    return (
        seconds(lambda: gistgraph.summarize(gistgraph.read(path), **asked)),
        command("summarize", path, *flags),
        seconds(lambda: client.post("/v1/summarize", files=upload, data=asked).raise_for_status()),
    )


def code_times(client, path, name):
    function, route, flags = {
        "name": (gistgraph.suggest_names, "/v1/names", []),
        "doc": (gistgraph.suggest_docs, "/v1/docs", ["--all"]),
        "check": (gistgraph.check_names, None, ["--no-cache"]),
    }[name]
    body = {"source": path.read_text("utf-8"), "language": path.suffix[1:]}
    return (
        seconds(lambda: function(**body)),
        command(name, path, *flags),
        seconds(lambda: client.post(route, json=body).raise_for_status()) if route else "",
    )


def batch_times(folder, news, project, count):
    folder.mkdir()
    with gzip.open(news) as file:
        lines = list(islice(file, count))
    (folder / "train.jsonl").write_bytes(b"".join(lines))
    (folder / "val.jsonl").write_bytes(b"".join(lines[:20]))
    train = "--data", folder, "--out", folder / "model", "--cache", folder / "cache"
    return {
        "`corpus`": command("corpus", project, "--out", folder / "corpus"),
        "`evaluate`": command("evaluate", folder / "train.jsonl"),
        "`train --init`, one epoch": command(
            "train", "--init=default", *train, "--set=training.epochs=1"
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--files", type=Path, nargs=2, required=True, help="small and large source")
    parser.add_argument("--projects", type=Path, nargs=2, required=True, help="two checkouts")
    args = parser.parse_args()
    papers = gistgraph.read_many(args.corpora / "scisumm/test.jsonl.gz")
    text = "\n".join(record.document.text for record in papers)
    serve = [*GISTGRAPH, "serve", "--port=0"]
    print(processor())
    header("Seconds, small / large", "Python", "Command", "HTTP")

    def show(label, small, large):
        row(label, *(f"{a} / {b}" if a else "" for a, b in zip(small, large, strict=True)))

    with (
        tempfile.TemporaryDirectory() as name,
        subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server,
    ):
        folder = Path(name)
        try:
            address = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            client = httpx.Client(base_url=address, timeout=120, trust_env=False)
            lines = {size: list(filter(None, text[:n].splitlines())) for size, n in SIZES.items()}
            cases = [
                (f"`.{kind}`", kind, {}) for kind in ("txt", "md", "html", "pdf", "docx", "vtt")
            ]
            cases += [
                ("Query", "txt", {"query": QUERY}),
                ("Abstract", "txt", {"abstractive": True}),
            ]
            for label, kind, asked in cases:
                paths = [save(lines[size], folder / f"{size}.{kind}") for size in SIZES]
                show(label, *(document_times(client, path, **asked) for path in paths))
            for task in ("name", "check", "doc"):
                show(f"`{task}`", *(code_times(client, path, task) for path in args.files))
        finally:
            server.terminate()
        small, large = (
            batch_times(folder / str(count), args.corpora / "cnndm/val.jsonl.gz", project, count)
            for project, count in zip(args.projects, (40, 2000), strict=True)
        )
        for label in small:
            show(label, ("", small[label], ""), ("", large[label], ""))


if __name__ == "__main__":
    main()
