"""Findings as text, JSON Lines, GitHub's annotations and SARIF."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from gistgraph.code.checking import Checked
from gistgraph.code.findings import Finding
from gistgraph.code.project import ProjectFile
from gistgraph.encoding import json_line, printable
from gistgraph.files import shown_path

_RULE = "misleading-name"
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def _message(finding: Finding) -> str:
    return f"{finding.name} {finding.reason}; consider {finding.suggestion}"


def _text(file: ProjectFile, finding: Finding) -> bytes:
    place = f"{shown_path(file.path)}:{finding.line}:{finding.column}".replace("\n", "\ufffd")
    return printable(f"{place}: {_message(finding)} ({finding.score:.2f})\n").encode()


def _json(file: ProjectFile, finding: Finding) -> bytes:
    place = {"path": shown_path(file.path), "line": finding.line, "column": finding.column}
    verdict = {"suggestion": finding.suggestion, "score": round(finding.score, 4)}
    return json_line(place | {"name": finding.name} | verdict | {"reason": finding.reason})


def _github(file: ProjectFile, finding: Finding) -> bytes:
    place = (
        f"file={shown_path(file.in_repository).translate(_IN_PROPERTY)},line={finding.line},"
        f"col={finding.column},endColumn={finding.column + len(finding.name)}"
    )
    message = _message(finding).translate(_IN_MESSAGE)
    return printable(f"::warning {place},title={_RULE}::{message}\n").encode()


LINES = {"text": _text, "json": _json, "github": _github}


def sarif(results: Sequence[Checked]) -> bytes:
    from importlib.metadata import version

    rule = {
        "id": _RULE,
        "shortDescription": {"text": "A method's name contradicts its body."},
        "help": {"text": "Rename the method, or mark it with the comment 'gistgraph: ignore'."},
    }
    failures = [
        {"level": "error", "message": {"text": notice.text}, "locations": [_location(each.file)]}
        for each in results
        for notice in each.notices
        if notice.failed
    ]
    run = {
        "tool": {"driver": {"name": "gistgraph", "version": version("gistgraph"), "rules": [rule]}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each.file, finding) for each in results for finding in each.findings],
    }
    schema = (
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    )
    return json_line({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _result(file: ProjectFile, finding: Finding) -> dict[str, Any]:
    end = finding.column + len(finding.name)
    region = {"startLine": finding.line, "startColumn": finding.column, "endColumn": end}
    return {
        "ruleId": _RULE,
        "level": "warning",
        "message": {"text": _message(finding)},
        "locations": [_location(file, region=region)],
        "properties": {"suggestion": finding.suggestion, "score": round(finding.score, 4)},
    }


def _location(file: ProjectFile, **more: object) -> dict[str, Any]:
    uri = quote(os.fsencode(file.in_repository))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **more}}
