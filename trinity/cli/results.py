"""How tasks' states and results are worded."""

from __future__ import annotations

from collections.abc import Sequence

from trinity import limits
from trinity.cli.output import print_text
from trinity.model import CHECK, Access, Failure, Status, Task, Usage
from trinity.text import duration, one_line


def state(task: Task) -> str:
    if task.status is Status.FAILED:
        worded = {
            Failure.TIMEOUT: "🚨 timeout",
            Failure.LAUNCH: "❌ failed to launch",
            Failure.ERROR: "❌ failed",
        }
        failure = task.failure or Failure.ERROR
        return worded.get(failure, f"❌ failed ({failure.value})")
    return {
        Status.QUEUED: "🟡 queued",
        Status.RUNNING: "🔄 running",
        Status.COMPLETED: "✅ done",
        Status.CANCELLED: "❌ failed (cancelled)",
    }[task.status]


def print_results(tasks: Sequence[Task], threshold: float | None = None) -> None:
    print_text("\n\n".join(_result(task, threshold) for task in tasks))


def _result(task: Task, threshold: float | None) -> str:
    facts = ", ".join([f"task {task.id}", duration(task.elapsed), *_usage(task.usage or Usage())])
    parts = [f"## {task.label}: {state(task)} ({facts})"]
    if not task.status.final:
        parts.append(f"It goes on. `trinity wait {task.id}` waits for it, and `trinity cancel {task.id}` stops it.")
    if task.status is Status.COMPLETED and task.task_type == "review":
        parts.append(_verdict(task, threshold))
    if task.acceptance_status and task.gate_status:
        parts.append(f"Gate: {task.acceptance_status}. {task.acceptance_reason}")
    if task.error:
        parts.append(task.error)
    if task.result and task.result not in (task.error or ""):
        parts.append(task.result if task.status is Status.COMPLETED else f"Output so far:\n{task.result}")
    if task.status.final and task.access is not Access.READ and task.target_agent != CHECK:
        parts.append(_changes(task))
    parts += [f"Warning: {warning}" for warning in task.warnings]
    return "\n\n".join(parts)


def _changes(task: Task) -> str:
    if task.changes is None:
        return "No checkpoint was taken, so its changes are not known."
    if not task.changes:
        return "Changes: none."
    shown = [f"{one_line(each.path)} ({each.change})" for each in task.changes[: limits.LISTED_CHANGES]]
    more = f" and {len(task.changes) - len(shown)} more" if len(task.changes) > len(shown) else ""
    return f"Changes: {', '.join(shown)}{more}. `trinity diff {task.id}` shows them."


def _usage(usage: Usage) -> list[str]:
    known = usage.input_tokens is not None and usage.output_tokens is not None
    tokens = [f"{usage.input_tokens} tokens in, {usage.output_tokens} out"] if known else []
    return tokens + ([f"${usage.cost_usd:.4f}"] if usage.cost_usd else [])


def _verdict(task: Task, threshold: float | None) -> str:
    from trinity.review import verdict

    try:
        found = verdict.parse(task.result or "", task.prompt + verdict.ADDENDUM)
    except verdict.UnreadableError as error:
        return f"No verdict, so this is not a pass: {error}."
    decision = found.decision(limits.PASS_THRESHOLD if threshold is None else threshold)
    lines = [f"Decision: {decision.value}, score {found.score:g}, {len(found.blocking)} blocking"]
    lines += [f"- {one_line(each.title, 300)} ({one_line(each.evidence) or 'no evidence'})" for each in found.blocking]
    return "\n".join(lines)
