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

from trinity import files, limits
from trinity.agents.invocation import PROMPT_FILE
from trinity.changes.freeze import FrozenChange, Selection
from trinity.config import jsonfile
from trinity.config.settings import Setting
from trinity.errors import TrinityError
from trinity.flows.context import Member
from trinity.flows.panel.excerpt import MASKED, Excerpt
from trinity.flows.panel.members import Reviewers
from trinity.model import Failure, Status, Task, Usage, local_time, new_id, now
from trinity.review import metadata
from trinity.review.metadata import PROMPT, Metadata, Opinion
from trinity.runner import journal, run_files
from trinity.runner.output import Output
from trinity.text import one_line

METADATA = "metadata.json"
DIFF = "change.diff"
_INCOMPLETE = "incomplete.json"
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
    """A reviewer's answer on one part."""

    member: Member
    speaker: str  # the member, or the agent that took over from it
    turns: Sequence[Task]  # its review, and the later turns that count
    part: int = 0
    uncounted: Sequence[Task] = ()  # paid for, but of no use
    notes: Sequence[str] = ()


class SecondOpinions(NamedTuple):
    given: Sequence[Opinion]
    tasks: Sequence[tuple[str, Task]]  # each with the name of who was asked
    notes: Sequence[str]  # on the findings that got none


def create(parent: str, subject: ReviewSubject) -> str:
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
    return folder


def describe(folder: str, subject: ReviewSubject, prompts: Sequence[str]) -> None:
    """Write what a review begins with. It has a prompt for each part."""
    for part, text in enumerate(prompts, start=1):
        run_files.write(os.path.join(folder, _prompt_file(part)), text.encode())
    run_files.write(os.path.join(folder, DIFF), subject.shown.diff.encode())
    first = _first_metadata(folder, subject, prompts)
    jsonfile.replace(os.path.join(folder, METADATA), first, 0o600, durable=False)


def described(folder: str) -> Metadata:
    path = os.path.join(folder, METADATA)
    return metadata.read(Setting(path, "", jsonfile.load(path)))


def notes(subject: ReviewSubject) -> list[str]:
    """What the user is told before a review starts, and again in its reports."""
    parts = len(subject.shown.parts)
    split = [f"The change is split into {parts} parts, and each reviewer reads every part"] if parts > 1 else []
    return [*subject.reviewers.notes, *split, *subject.shown.notes]


def _prompt_file(part: int) -> str:
    return f"prompt-{part}.md" if part > 1 else PROMPT


def _first_metadata(folder: str, subject: ReviewSubject, prompts: Sequence[str]) -> dict[str, object]:
    root, selection, frozen, shown, reviewers, threshold = subject
    unread = [f"{one_line(each.path)} ({each.reason})" for each in shown.left_out if each.unread]
    readable = {*shown.summarised, *shown.excluded}
    absent = [each.path for each in shown.left_out if each.reason != MASKED and each.path not in readable]
    return {
        "review_id": os.path.basename(folder),
        "review_dir": folder,
        "status": "running",
        "started_at": local_time(now()),
        "finished_at": None,
        "scope": selection.label,
        "root": root,
        "providers": [member.name for member in reviewers.members],
        "independent": reviewers.independent,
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
            "review_input_sha256": hashlib.sha256("".join(prompts).encode()).hexdigest(),
            "head_oid": frozen and frozen.head_oid,
            "pr_url": frozen and frozen.pr_url,
            "parts": len(prompts),
            "exclude": selection.exclude,
            "notes": [*(frozen.notes if frozen else ()), *notes(subject)],
            "left_out": [{"path": each.path, "reason": each.reason} for each in shown.left_out],
            "incomplete": f"{len(unread)} of the changed files, such as {unread[0]}" if unread else None,
        },
        "absent": [*shown.deleted, *absent],
        "results": [],
        "provider_states": {},
    }


def close(folder: str, answers: Sequence[ReviewerTurns], opinions: SecondOpinions, stopped: str | None = None) -> None:
    """Record how each reviewer ended. `stopped` is the cause, if the review was cut short."""
    path, named = os.path.join(folder, METADATA), names(answers)
    # Numbered only where names would collide, as they may on a disk that ignores case.
    stems = [_stem(member.name).lower() for member in named]
    numbers = {member: f"-{n}" if stems[n] in stems[:n] else "" for n, member in enumerate(named)}
    unpaid = list(opinions.tasks)  # each is added to its reviewer's first result
    results, states = [], dict[str, dict[str, object]]()
    for answer in answers:
        first, last, name = answer.turns[0], answer.turns[-1], named[answer.member]
        stem = _stem(answer.member.name) + numbers[answer.member] + (f"+part{answer.part}" if answer.part else "")
        facts = {
            "returncode": run_files.shell_code(first.run),
            "started_at": local_time(first.times.started_at),
            "finished_at": local_time(last.times.finished_at),
        }
        asked = [task for who, task in unpaid if who == answer.member.name]
        unpaid = [pair for pair in unpaid if pair[0] != answer.member.name]
        result = {"provider": name, **facts, **_result(answer, asked), "raw": f"raw/{stem}.txt"}
        results.append({**result, "in_place_of": answer.member.name} if name != answer.member.name else result)
        logs = _write_output(folder, stem, answer)
        if states.get(name, {}).get("status", "finished") == "finished":  # else it shows the part that failed
            states[name] = {"status": _status(first), "pid": None, **facts, **logs}
    statuses = {state["status"] for state in states.values()}
    status = next((each for each in ("failed", "timed_out") if each in statuses), "finished")
    ended = local_time(now())
    ending = {"status": status, "finished_at": ended, "results": results, "provider_states": states}
    confirmed = {"opinions": [asdict(each) for each in opinions.given], "notes": opinions.notes}
    jsonfile.replace(path, {**jsonfile.load(path), **ending, **confirmed}, durable=False)
    if stopped:
        incomplete = {"status": "interrupted", "timestamp": ended, "review_dir": folder, "message": stopped}
        jsonfile.replace(os.path.join(folder, _INCOMPLETE), incomplete, 0o600, durable=False)
    else:  # it may have been stopped, and then continued
        files.delete(os.path.join(folder, _INCOMPLETE))


def names(answers: Sequence[ReviewerTurns]) -> dict[Member, str]:
    """What the reports call each member. That names any agent that took over from it."""
    others: dict[Member, set[str]] = {}
    for each in answers:
        others.setdefault(each.member, set()).update({each.speaker} - {each.member.name})
    return {key: f"{' and '.join(sorted(each))} (for {key.name})" if each else key.name for key, each in others.items()}


def _stem(name: str) -> str:
    return re.sub(r"[^\w.-]", "-", name)[:60]


def _status(task: Task) -> str:
    if task.status is Status.COMPLETED:
        return "finished"
    return "timed_out" if task.run.failure is Failure.TIMEOUT else "failed"


def spent(turns: Sequence[Task]) -> Usage:
    return Usage.total([task.run.usage or Usage() for task in turns])


def _result(answer: ReviewerTurns, second_opinions: Sequence[Task]) -> dict[str, object]:
    first = answer.turns[0]
    failure = first.run.failure
    cause = f"{failure.value}: {one_line(first.run.error or '', 400)}" if failure else "it was cancelled"
    paid = [*answer.turns, *(each for each in (*answer.uncounted, *second_opinions) if each.run.usage)]
    return {
        "required": answer.member.required,
        "part": answer.part,
        "prompt": _prompt_file(answer.part),
        "cause": None if first.status is Status.COMPLETED else cause,
        "began": any(map(_began, (first, *answer.uncounted))),
        "prompt_unread": prompt_unread(first),
        "task_id": first.id,
        "model": first.terms.model,
        "seconds": round(sum(task.elapsed for task in answer.turns), 1),
        "usage": spent(paid)._asdict(),
        "warnings": [*(warning for task in answer.turns for warning in task.run.warnings), *answer.notes],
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


def said(turns: Sequence[Task]) -> str:
    """A reviewer's answer. What it wrote on stderr alone is none."""
    return "\n\n".join(task.run.result or "" for task in turns if _stdout(task)[0].strip())


def _stdout(task: Task) -> tuple[bytes, int]:
    """The end of a task's stdout, and its length."""
    if not task.output_file:
        return b"", 0
    end, most = journal.load(task.output_file).stdout_bytes or 0, run_files.CHUNK * 4
    return run_files.read(task.output_file, max(0, end - most), min(end, most)), end


def _write_output(folder: str, stem: str, answer: ReviewerTurns) -> dict[str, str]:
    output, (stdout, end) = answer.turns[0].output_file, _stdout(answer.turns[0])
    stderr = run_files.read(output, end + len(run_files.SENTINEL), run_files.CHUNK) if output else b""
    logs = {"stdout_path": f"logs/{stem}.stdout.log", "stderr_path": f"logs/{stem}.stderr.log"}
    raw = said(answer.turns).encode() + run_files.SENTINEL + stderr.replace(run_files.SENTINEL.strip(), b"")
    for name, data in ((f"raw/{stem}.txt", raw), (logs["stdout_path"], stdout), (logs["stderr_path"], stderr)):
        run_files.write(os.path.join(folder, name), data)
    return {key: os.path.join(folder, name) for key, name in logs.items()}


def receipt_request(prompt: str) -> str:
    """The last line of a prompt that may be passed as a file. It asks for proof that the file was read."""
    as_file = "\0" in prompt or len(prompt.encode()) > limits.ARGUMENT_BYTES
    return _RECEIPT_REQUEST.format(new_id()) if as_file else ""


def prompt_unread(task: Task) -> bool:
    """Whether the prompt went as a file, and neither a receipt nor the file's access time shows that it was read."""
    asked = re.search(_RECEIPT_REQUEST.format(r"(\w+)") + r"\Z", task.prompt[-200:])
    if not asked or not task.output_file or asked[1] in (task.run.result or ""):
        return False
    try:
        facts = os.stat(os.path.join(os.path.dirname(task.output_file), PROMPT_FILE))
    except FileNotFoundError:  # the prompt went to its stdin
        return False
    return facts.st_atime_ns <= facts.st_mtime_ns
