"""Writing a review's directory: the prompt, metadata.json and each reviewer's output, which `reports` reads."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from trinity import limits
from trinity.agents.invocation import PROMPT_FILE
from trinity.changes.freeze import FrozenChange, Selection
from trinity.config import jsonfile
from trinity.errors import TrinityError
from trinity.flows.panel.excerpt import MASKED, Excerpt
from trinity.flows.panel.members import Reviewers
from trinity.model import Failure, Status, Task, Usage, local_time, new_id, now
from trinity.runner import journal, run_files
from trinity.runner.output import Output
from trinity.text import one_line

METADATA = "metadata.json"
_RECEIPT_REQUEST = '\nAdd the key "receipt": "{}" to the block, to show that you have read to the end.\n'


class ReviewSubject(NamedTuple):
    """What a review is of, and by whom."""

    root: str
    selection: Selection
    frozen: FrozenChange | None  # None outside a repository
    shown: Excerpt
    reviewers: Reviewers
    threshold: float


class ReviewerTurns(NamedTuple):
    """A reviewer's turns: its review, and the one in which it was asked again for its block, if that counts."""

    required: bool
    turns: Sequence[Task]


def create(parent: str, subject: ReviewSubject, prompt: str) -> str:
    slug = re.sub(r"[^A-Za-z0-9._-]+", "-", subject.selection.label).strip("-.")[:40] or "review"
    try:
        os.makedirs(parent, exist_ok=True)
        folder = tempfile.mkdtemp(prefix=f"{time.strftime('%Y%m%d-%H%M%S')}-{slug}-", dir=parent)
    except OSError as error:
        raise TrinityError(
            f"Cannot write to {parent} ({error.strerror}). Name another folder with --out-dir."
        ) from None
    for name in ("raw", "logs"):
        os.mkdir(os.path.join(folder, name))
    run_files.write(os.path.join(folder, ".gitignore"), b"*\n")  # so that it enters no diff, and no later review
    run_files.write(os.path.join(folder, "prompt.md"), prompt.encode())
    jsonfile.replace(os.path.join(folder, METADATA), _first_metadata(folder, subject, prompt), 0o600, durable=False)
    return folder


def _first_metadata(folder: str, subject: ReviewSubject, prompt: str) -> dict[str, object]:
    root, selection, frozen, shown, reviewers, threshold = subject
    unread = [f"{one_line(each.path)} ({each.reason})" for each in shown.left_out if each.unread]
    return {
        "review_id": os.path.basename(folder),
        "review_dir": folder,
        "status": "running",
        "started_at": local_time(now()),
        "finished_at": None,
        "scope": selection.label,
        "root": root,
        "providers": [member.name for member in reviewers.members],
        "pass_threshold": threshold,
        "preset": {
            "requested": reviewers.preset,
            "resolved": reviewers.preset,
            "source": reviewers.source,
            "task_type": "review",
            "providers": [member.name for member in reviewers.members if member.required],
            "optional_providers": [member.name for member in reviewers.members if not member.required],
            "skipped_optional_providers": [asdict(each) for each in reviewers.skipped],
        },
        "input": {
            "mode": selection.mode if frozen else "in-place",
            "base": selection.base,
            "head": selection.head,
            "pr": selection.pr,
            "scope": selection.label,
            "changed_paths": shown.changed,
            "snapshot_source": f"tree {frozen.after}" if frozen else None,
            "review_input_sha256": hashlib.sha256(prompt.encode()).hexdigest(),
            "head_oid": frozen and frozen.head_oid,
            "pr_url": frozen and frozen.pr_url,
            "notes": frozen.notes if frozen else (),
            "left_out": [{"path": each.path, "reason": each.reason} for each in shown.left_out],
            "incomplete": f"{len(unread)} of the changed files, such as {unread[0]}" if unread else None,
        },
        "absent": [*shown.deleted, *(each.path for each in shown.left_out if each.reason != MASKED)],
        "results": [],
        "provider_states": {},
    }


def close(folder: str, answers: Sequence[ReviewerTurns], stopped: str | None = None) -> None:
    """Record how each reviewer ended. `stopped` is the cause, if the review was cut short."""
    path = os.path.join(folder, METADATA)
    results, states = [], {}
    for position, answer in enumerate(answers):
        first, last = answer.turns[0], answer.turns[-1]
        # Numbered only where names would collide, as they may on a disk that ignores case.
        stems = [_stem(each.turns[0].target_agent).lower() for each in answers[: position + 1]]
        stem = _stem(first.target_agent) + (f"-{position}" if stems.count(stems[-1]) > 1 else "")
        facts = {
            "returncode": run_files.shell_code(first.run),
            "started_at": local_time(first.times.started_at),
            "finished_at": local_time(last.times.finished_at),
        }
        results.append({"provider": first.target_agent, **facts, **_result(answer), "raw": f"raw/{stem}.txt"})
        logs = _write_output(folder, stem, answer)
        states[first.target_agent] = {"status": _status(first), "pid": None, **facts, **logs}
    statuses = {state["status"] for state in states.values()}
    status = next((each for each in ("failed", "timed_out") if each in statuses), "finished")
    ended = local_time(now())
    ending = {"status": status, "finished_at": ended, "results": results, "provider_states": states}
    jsonfile.replace(path, {**jsonfile.load(path), **ending}, durable=False)
    if stopped:
        incomplete = {"status": "interrupted", "timestamp": ended, "review_dir": folder, "message": stopped}
        jsonfile.replace(os.path.join(folder, "incomplete.json"), incomplete, 0o600, durable=False)


def _stem(name: str) -> str:
    return re.sub(r"[^\w.-]", "-", name)[:60]


def _status(task: Task) -> str:
    if task.status is Status.COMPLETED:
        return "finished"
    return "timed_out" if task.run.failure is Failure.TIMEOUT else "failed"


def spent(turns: Sequence[Task]) -> Usage:
    return Usage.total([task.run.usage or Usage() for task in turns])


def _result(answer: ReviewerTurns) -> dict[str, object]:
    first = answer.turns[0]
    failure = first.run.failure
    cause = f"{failure.value}: {one_line(first.run.error or '', 400)}" if failure else "it was cancelled"
    return {
        "required": answer.required,
        "cause": None if first.status is Status.COMPLETED else cause,
        "began": _began(first),
        "prompt_unread": _prompt_unread(first),
        "task_id": first.id,
        "seconds": round(sum(task.elapsed for task in answer.turns), 1),
        "usage": spent(answer.turns)._asdict(),
        "warnings": [warning for task in answer.turns for warning in task.run.warnings],
    }


def _began(task: Task) -> bool:
    """False only if it was refused before its first word or tool call. A plain command's stdout is its answer."""
    if task.run.failure not in (Failure.LAUNCH, Failure.AUTH, Failure.QUOTA):
        return True
    if task.output_file:
        output = Output(task.output_file, journal.load(task.output_file).cli)
        output.finish()
        if output.transcript.acted:
            return True
    return bool(task.run.result or (task.run.usage and task.run.usage.output_tokens))


def _write_output(folder: str, stem: str, answer: ReviewerTurns) -> dict[str, str]:
    output = answer.turns[0].output_file
    end = (journal.load(output).stdout_bytes or 0) if output else 0
    stdout = run_files.read(output, max(0, end - run_files.CHUNK * 4), min(end, run_files.CHUNK * 4)) if output else b""
    stderr = run_files.read(output, end + len(run_files.SENTINEL), run_files.CHUNK) if output else b""
    # What a reviewer wrote on stderr alone is no answer.
    said = "\n\n".join(task.run.result or "" for task in answer.turns) if stdout.strip() else ""
    logs = {"stdout_path": f"logs/{stem}.stdout.log", "stderr_path": f"logs/{stem}.stderr.log"}
    raw = said.encode() + run_files.SENTINEL + stderr.replace(run_files.SENTINEL.strip(), b"")
    for name, data in ((f"raw/{stem}.txt", raw), (logs["stdout_path"], stdout), (logs["stderr_path"], stderr)):
        run_files.write(os.path.join(folder, name), data)
    return {key: os.path.join(folder, name) for key, name in logs.items()}


def receipt_request(prompt: str) -> str:
    """The last line of a prompt that may be passed as a file. It asks for proof that the file was read."""
    as_file = "\0" in prompt or len(prompt.encode()) > limits.ARGUMENT_BYTES
    return _RECEIPT_REQUEST.format(new_id()) if as_file else ""


def _prompt_unread(task: Task) -> bool:
    """Whether the prompt went as a file, and neither a receipt nor the file's access time shows that it was read."""
    asked = re.search(_RECEIPT_REQUEST.format(r"(\w+)") + r"\Z", task.prompt[-200:])
    if not asked or not task.output_file or asked[1] in (task.run.result or ""):
        return False
    try:
        facts = os.stat(os.path.join(os.path.dirname(task.output_file), PROMPT_FILE))
    except FileNotFoundError:  # the prompt went to its stdin
        return False
    return facts.st_atime_ns <= facts.st_mtime_ns
