"""Writing a review's directory: all that `flows.synthesize` then reads."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict

from trinity import jsonfile
from trinity.agents.clis.event import total
from trinity.errors import TrinityError
from trinity.flows import view
from trinity.flows.panel import receipt
from trinity.flows.panel.excerpt import Excerpt
from trinity.flows.panel.freeze import Frozen, Selection
from trinity.flows.panel.legible import MASKED
from trinity.flows.panel.seats import Lineup
from trinity.model import Failure, Outcome, Status, Task, Usage, now
from trinity.records import NamedTuple
from trinity.runner import files, journal
from trinity.text import one_line

METADATA = "metadata.json"


class Heading(NamedTuple):
    """What a review is of, and by whom."""

    root: str
    selection: Selection
    frozen: Frozen | None  # None outside a repository
    shown: Excerpt
    lineup: Lineup
    threshold: float


class Answer(NamedTuple):
    """A reviewer's turns: its review, and the one in which it was asked again for its block, if that counts."""

    required: bool
    turns: Sequence[Task]


def create(parent: str, heading: Heading, prompt: str) -> str:
    slug = re.sub(r"[^A-Za-z0-9._-]+", "-", heading.selection.label).strip("-.")[:40] or "review"
    try:
        os.makedirs(parent, exist_ok=True)
        folder = tempfile.mkdtemp(prefix=f"{time.strftime('%Y%m%d-%H%M%S')}-{slug}-", dir=parent)
    except OSError as error:
        raise TrinityError(
            f"Cannot write to {parent} ({error.strerror}). Name another folder with --out-dir."
        ) from None
    for name in ("raw", "logs"):
        os.mkdir(os.path.join(folder, name))
    files.write(os.path.join(folder, ".gitignore"), b"*\n")  # so that it enters no diff, and no later review
    files.write(os.path.join(folder, "prompt.md"), prompt.encode())
    jsonfile.replace(os.path.join(folder, METADATA), _opening(folder, heading, prompt), 0o600, durable=False)
    return folder


def _opening(folder: str, heading: Heading, prompt: str) -> dict[str, object]:
    root, selection, frozen, shown, lineup, threshold = heading
    unread = [f"{one_line(each.path)} ({each.reason})" for each in shown.left_out if each.unread]
    return {
        "review_id": os.path.basename(folder),
        "review_dir": folder,
        "status": "running",
        "started_at": view.local_time(now()),
        "finished_at": None,
        "scope": selection.label,
        "root": root,
        "providers": [member.name for member in lineup.members],
        "pass_threshold": threshold,
        "preset": {
            "requested": lineup.preset,
            "resolved": lineup.preset,
            "source": lineup.source,
            "task_type": "review",
            "providers": [member.name for member in lineup.members if member.required],
            "optional_providers": [member.name for member in lineup.members if not member.required],
            "skipped_optional_providers": [asdict(each) for each in lineup.skipped],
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


def close(folder: str, answers: Sequence[Answer], stopped: str | None = None) -> None:
    path = os.path.join(folder, METADATA)
    results, states = [], {}
    for position, answer in enumerate(answers):
        first, last = answer.turns[0], answer.turns[-1]
        # Numbered only where names would collide, as they may on a disk that ignores case.
        stems = [_stem(each.turns[0].target_agent).lower() for each in answers[: position + 1]]
        stem = _stem(first.target_agent) + (f"-{position}" if stems.count(stems[-1]) > 1 else "")
        facts = {
            "returncode": files.shell_code(Outcome(first.status, first.failure, returncode=first.returncode)),
            "started_at": view.local_time(first.started_at),
            "finished_at": view.local_time(last.finished_at),
        }
        results.append({"provider": first.target_agent, **facts, **_result(answer), "raw": f"raw/{stem}.txt"})
        states[first.target_agent] = {
            "status": _status(first),
            "pid": None,
            **facts,
            **_write_output(folder, stem, answer),
        }
    statuses = {state["status"] for state in states.values()}
    status = next((each for each in ("failed", "timed_out") if each in statuses), "finished")
    ending = {"status": status, "finished_at": view.local_time(now()), "results": results, "provider_states": states}
    jsonfile.replace(path, {**jsonfile.load(path), **ending}, durable=False)
    if stopped:
        incomplete = {
            "status": "interrupted",
            "timestamp": view.local_time(now()),
            "review_dir": folder,
            "message": stopped,
        }
        jsonfile.replace(os.path.join(folder, "incomplete.json"), incomplete, 0o600, durable=False)


def _stem(name: str) -> str:
    return re.sub(r"[^\w.-]", "-", name)[:60]


def _status(task: Task) -> str:
    return (
        "finished" if task.status is Status.COMPLETED else "timed_out" if task.failure is Failure.TIMEOUT else "failed"
    )


def spent(turns: Sequence[Task]) -> Usage:
    """What several runs consumed together. A sum with an unknown part is unknown."""
    usages = [task.usage or Usage() for task in turns]
    sent, received, cached = (
        None if None in counts else total(*counts) for counts in zip(*(each[:3] for each in usages))
    )
    costs = [each.cost_usd for each in usages if each.cost_usd is not None]
    return Usage(sent, received, cached, round(sum(costs), 8) if len(costs) == len(usages) else None)


def _result(answer: Answer) -> dict[str, object]:
    first = answer.turns[0]
    cause = f"{first.failure.value}: {one_line(first.error or '', 400)}" if first.failure else "it was cancelled"
    return {
        "required": answer.required,
        "cause": None if first.status is Status.COMPLETED else cause,
        "began": _began(first),
        "prompt_unread": receipt.is_unread(first),
        "task_id": first.id,
        "seconds": round(sum(task.elapsed for task in answer.turns), 1),
        "usage": spent(answer.turns)._asdict(),
        "warnings": [warning for task in answer.turns for warning in task.warnings],
    }


def _began(task: Task) -> bool:
    """A review's own words may look like a refused key or a spent quota, so any sign of one counts."""
    if task.failure not in (Failure.LAUNCH, Failure.AUTH, Failure.QUOTA):
        return True
    return bool((task.usage and task.usage.output_tokens) or re.search(r"\bFIX\b|decision[\"']", task.result or ""))


def _write_output(folder: str, stem: str, answer: Answer) -> dict[str, str]:
    output = answer.turns[0].output_file
    end = (journal.load(output).stdout_bytes or 0) if output else 0
    stdout = files.read(output, max(0, end - files.CHUNK * 4), min(end, files.CHUNK * 4)) if output else b""
    stderr = files.read(output, end + len(files.SENTINEL), files.CHUNK) if output else b""
    # What a reviewer wrote on stderr alone is no answer.
    said = "\n\n".join(task.result or "" for task in answer.turns) if stdout.strip() else ""
    logs = {"stdout_path": f"logs/{stem}.stdout.log", "stderr_path": f"logs/{stem}.stderr.log"}
    raw = said.encode() + files.SENTINEL + stderr.replace(files.SENTINEL.strip(), b"")
    for name, data in ((f"raw/{stem}.txt", raw), (logs["stdout_path"], stdout), (logs["stderr_path"], stderr)):
        files.write(os.path.join(folder, name), data)
    return {key: os.path.join(folder, name) for key, name in logs.items()}
