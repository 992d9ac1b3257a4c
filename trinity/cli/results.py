"""How tasks' states and results are worded."""

from __future__ import annotations

import json
from collections.abc import Sequence

from trinity import limits
from trinity.cli.output import print_json, print_text, wants_json
from trinity.config.trinity_json import pass_threshold
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.outcome import Outcome, Verdict
from trinity.engine.task_json import task_json
from trinity.errors import TrinityError
from trinity.model import CHECK, Access, Failure, FlowKind, Status, Task, Usage
from trinity.review.addendum import ADDENDUM
from trinity.text import duration, one_line

_LABELS = {
    Verdict.QUEUED: "🟡 queued",
    Verdict.RUNNING: "🔄 running",
    Verdict.COMPLETED: "✅ done",
    Verdict.NEEDS_INPUT: "❓ needs_input",
    Verdict.FAILED: "❌ failed",
    Verdict.CANCELLED: "❌ failed (cancelled)",
    Verdict.ACCEPTED: "✅ accepted",
    Verdict.REVIEW_ATTENTION: "⚠️ review_attention",
    Verdict.BLOCKED: "❌ blocked",
}
_FAILURES = {Failure.TIMEOUT: "🚨 timeout", Failure.LAUNCH: "❌ failed to launch", Failure.ERROR: "❌ failed"}


def state(task: Task, found: Outcome) -> str:
    """A task's label: its gate's verdict, or that of its own run, followed by its panel's or pipeline's."""
    if found.flow is FlowKind.GATE:
        return _LABELS[found.verdict]
    own = _LABELS[outcome.of_run(task).verdict]
    if task.run.failure:
        own = _FAILURES.get(task.run.failure, f"❌ failed ({task.run.failure.value})")
    return f"{own}, {found.flow.value} {found.verdict.value}" if found.flow and task.status.final else own


def print_task(context: Context, task: Task | None, as_json: bool) -> None:
    if wants_json(as_json):
        print_json(task_json(task, context.bus) if task else None)
    elif task:
        print_results(context, [task])
    else:
        print("No task.")


def print_results(context: Context, tasks: Sequence[Task]) -> None:
    print_text("\n\n".join(_result(context, task, outcome.of(context.bus, task)) for task in tasks))


def next_step(context: Context, found: Outcome) -> list[str]:
    return [f"Next: {outcome.command(context, *found.next)}"] if found.next else []


def failed_checks(task: Task) -> list[str]:
    """What each of a gate's failing checks printed. The first line of its detail is in the gate's reason."""
    checks = json.loads(task.gate.verification_json or "{}").get("checks", ()) if task.step.flow_id else ()
    failed = ((each["name"], each["detail"].partition("\n")[2]) for each in checks if not each["ok"])
    return [f"`{name}` printed:\n{output}" for name, output in failed if output]


def _result(context: Context, task: Task, found: Outcome) -> str:
    facts = ", ".join([f"task {task.id}", duration(task.elapsed), *_usage(task.run.usage or Usage())])
    parts = [f"## {task.label}: {state(task, found)} ({facts})"]
    if found.flow is FlowKind.GATE and not found.pending:
        parts += [f"Gate: {found.sentence}", *failed_checks(task)]
    elif found.flow or found.pending or task.run.needs_input:
        parts.append(found.sentence)
    if has_decision(task):
        parts.append(decision(context, task))
    if task.run.error:
        parts.append(task.run.error)
    if task.run.result and task.run.result not in (task.run.error or ""):
        parts.append(task.run.result if task.status is Status.COMPLETED else f"Output so far:\n{task.run.result}")
    if task.status.final and task.terms.access is not Access.READ and task.target_agent != CHECK:
        parts.append(_changes(context, task))
    parts += [f"Warning: {warning}" for warning in task.run.warnings]
    return "\n\n".join([*parts, *next_step(context, found)])


def _changes(context: Context, task: Task) -> str:
    if task.run.changes is None:
        return "No checkpoint was taken, so its changes are not known."
    if not task.run.changes:
        return "Changes: none."
    shown = [f"{one_line(each.path)} ({each.change})" for each in task.run.changes[: limits.LISTED_CHANGES]]
    more = f" and {len(task.run.changes) - len(shown)} more" if len(task.run.changes) > len(shown) else ""
    return f"Changes: {', '.join(shown)}{more}. `{outcome.command(context, 'diff', task.id)}` shows them."


def _usage(usage: Usage) -> list[str]:
    known = usage.input_tokens is not None and usage.output_tokens is not None
    tokens = [f"{usage.input_tokens} tokens in, {usage.output_tokens} out"] if known else []
    return tokens + ([f"${usage.cost_usd:.4f}"] if usage.cost_usd else [])


def has_decision(task: Task) -> bool:
    return task.status is Status.COMPLETED and task.task_type == "review"


def decision(context: Context, task: Task) -> str:
    """A review's verdict. Few tasks are reviews, so the parser is loaded only here."""
    from trinity.review import verdict

    try:
        found = verdict.parse(task.run.result or "", task.prompt + ADDENDUM)
        decision = found.decision(_threshold(context, task))
    except (verdict.UnreadableError, TrinityError) as error:
        return f"No verdict, so this is not a pass: {str(error).rstrip('.')}."
    lines = [f"Decision: {decision.value}, score {found.score:g}, {len(found.blocking)} blocking"]
    lines += [f"- {one_line(each.title, 300)} ({one_line(each.evidence) or 'no evidence'})" for each in found.blocking]
    return "\n".join(lines)


def _threshold(context: Context, task: Task) -> float:
    """The threshold that the task's panel used, else that of the task's project, wherever we are called from."""
    project = task.turn.project or task.cwd
    if task.step.flow_id:
        from trinity.flows.panel.request import panel_reports  # slow to load, and most tasks have no panel

        for panel_report in panel_reports(context.bus, [task]):
            if panel_report.synthesis:
                return panel_report.synthesis.threshold
        project = context.bus.flows.peek(task.step.flow_id).project
    return pass_threshold(context.registry_of(project).config)
