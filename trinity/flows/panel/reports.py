"""Turning a review directory into its verdict and reports."""

from __future__ import annotations

import json
import os

from trinity import files, limits
from trinity.config import jsonfile
from trinity.config.settings import Setting
from trinity.errors import ConfigError, TrinityError
from trinity.flows.panel import citations
from trinity.review import markdown, metadata, report_page, sarif
from trinity.review.metadata import ReviewerRun
from trinity.review.report_json import synthesis_json
from trinity.review.synthesis import Reviewer, Synthesis, failure, judge, synthesize
from trinity.runner.run_files import SENTINEL
from trinity.text import storable

CITATIONS = "citations.json"
FILE_BYTES = 256 * limits.MB


def read(folder: str, source: str | None = None) -> Synthesis:
    """The outcome of the review in `folder`. `source` holds the reviewed files, if they are still at hand."""
    folder = os.path.abspath(folder)
    if not os.path.isdir(folder):
        raise TrinityError(f"{folder} is not a directory. Name the one that `trinity review` printed.")
    described = _object(folder, "metadata.json")
    if not described.given:
        raise TrinityError(f"{folder} has no metadata.json. Name the directory that `trinity review` printed.")
    panel = metadata.read(described)
    prompt = _optional(folder, "prompt.md") or ""
    reviewers = [_reviewer(folder, run, prompt, panel.threshold) for run in panel.runs]
    places = {place for reviewer in reviewers for report in reviewer.reports for place in report.places}
    if source is None:
        cited = citations.load(places, _object(folder, CITATIONS))
    else:
        cited = citations.look_up(places, source, panel.absent)
        files.replace(os.path.join(folder, CITATIONS), storable(citations.dump(cited.values())))
    return synthesize(panel, reviewers, cited, aborted=os.path.lexists(os.path.join(folder, "incomplete.json")))


def rebuild(folder: str, source: str | None = None) -> Synthesis:
    """`read` a review, and write its reports."""
    folder, synthesis = os.path.abspath(folder), read(folder, source)
    reports = {
        "report.html": report_page.document(synthesis),
        "review.sarif": _json(sarif.document(synthesis)),
        "synthesis.md": markdown.document(synthesis),
        # Last, so that whoever finds it finds the others too.
        "synthesis.json": _json(synthesis_json(synthesis, folder)),
    }
    for name, text in reports.items():
        files.replace(os.path.join(folder, name), storable(text))
    return synthesis


def _reviewer(folder: str, run: ReviewerRun, prompt: str, threshold: float) -> Reviewer:
    if cause := failure(run):
        return Reviewer(run, cause=cause)
    if not run.raw:
        return Reviewer(run, cause="its result names no raw file")
    try:
        raw = files.read_within(folder, run.raw, FILE_BYTES)
    except FileNotFoundError:
        return Reviewer(run, cause=f"its raw file {run.raw} is missing")
    except OSError as error:
        return Reviewer(run, cause=f"its raw file {run.raw} cannot be read: {error.strerror}")
    # What follows the sentinel is stderr, which holds no verdict. With no stdout, the sentinel may come first.
    answer = f"\n{raw}\n".replace("\r\n", "\n").rsplit(SENTINEL.decode(), 1)[0]
    return judge(run, answer, prompt, threshold)


def _optional(folder: str, name: str) -> str | None:
    try:
        return files.read_within(folder, name, FILE_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(f"Cannot read {os.path.join(folder, name)}: {error.strerror}.") from None


def _object(folder: str, name: str) -> Setting:
    path, text = os.path.join(folder, name), _optional(folder, name)
    return Setting(path, "", None if text is None else jsonfile.parse(path, text))


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
