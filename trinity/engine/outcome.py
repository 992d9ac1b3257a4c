"""The outcome of a task, together with its gate, panel or pipeline. Front ends only format it.

Lists call it for each task, so it reads rows and loads no flow's code.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum

from trinity import errors
from trinity.bus.store import Bus
from trinity.config import paths
from trinity.engine.context import Context
from trinity.hints import Any, NamedTuple
from trinity.model import Failure, Flow, FlowKind, FlowResult, Status, Task, local_time
from trinity.runner.cancelling import FLOW_CANCELLED


class Verdict(str, Enum):
    QUEUED = "queued"
    RUNNING = "running"
    COMPLETED = "completed"
    NEEDS_INPUT = "needs_input"
    FAILED = "failed"
    CANCELLED = "cancelled"
    # Of a gate.
    ACCEPTED = "accepted"
    REVIEW_ATTENTION = "review_attention"
    BLOCKED = "blocked"
    # Of a panel.
    ALL_PASS = "all_pass"
    NEEDS_FIXES = "needs_fixes"
    INCONCLUSIVE = "inconclusive"


class Outcome(NamedTuple):
    verdict: Verdict
    exit_code: int
    sentence: str
    next: tuple[str, ...] = ()  # the arguments of the command to run next, if there is one
    flow: FlowKind | None = None  # set if this is the outcome of a whole flow
    cause: str = ""  # why the step that stopped a pipeline did, for where its steps are not shown

    @property
    def pending(self) -> bool:
        return self.result is FlowResult.PENDING

    @property
    def result(self) -> FlowResult:
        return next(result for result, code in _EXIT_CODES.items() if code == self.exit_code)


# The worst first.
_EXIT_CODES = {
    FlowResult.PENDING: errors.STILL_RUNNING,
    FlowResult.FAILED: errors.FAILED,
    FlowResult.INCONCLUSIVE: errors.INCONCLUSIVE,
    FlowResult.PASSED: errors.DONE,
}
_GATE_VERDICTS = {each.value: each for each in (Verdict.ACCEPTED, Verdict.REVIEW_ATTENTION, Verdict.BLOCKED)}
_PANEL_VERDICTS = {
    FlowResult.PASSED: (Verdict.ALL_PASS, "The panel passed the change."),
    FlowResult.FAILED: (Verdict.NEEDS_FIXES, "The panel asks for fixes."),
    FlowResult.INCONCLUSIVE: (Verdict.INCONCLUSIVE, "The panel reached no verdict."),
}


def of(bus: Bus, task: Task) -> Outcome:
    """The outcome of a task, or of its whole flow if it stands for one."""
    if not (task.step.stands_for_flow and task.step.flow_id):
        return of_step(task, bus.tasks.of_flow(task.step.flow_id or "")) if is_gated_step(task) else of_run(task)
    flow = bus.flows.peek(task.step.flow_id)
    if flow.result is FlowResult.PENDING:
        found = _of_unfinished(bus, flow, task)
    elif flow.kind is FlowKind.GATE:
        # The gate may have ended since the task was read.
        ended = task if task.gate.acceptance_status in _GATE_VERDICTS else bus.tasks.peek(task.id)
        found = _of_gate(bus, ended, flow)
    elif flow.kind is FlowKind.PANEL:
        found = _of_panel(bus, flow, task)
    elif flow.kind is FlowKind.LANDING:
        found = _of_landing(bus, flow)
    else:
        found = _of_pipeline(bus, flow, task)
    if flow.stopped == FLOW_CANCELLED and flow.result not in (FlowResult.PENDING, FlowResult.PASSED):
        found = found._replace(verdict=Verdict.CANCELLED)
    return found._replace(flow=flow.kind)


def of_run(task: Task) -> Outcome:
    """The outcome of the task's own run, even if it is part of a flow."""
    if not task.status.final:
        sentence = "It goes on." if task.output_file or task.step.held else "It waits for a worker."
        sentence = _waits_for_quota(task) or sentence
        step = ("wait", task.id) if task.output_file or task.step.held else ("worker", task.target_agent, "--once")
        return Outcome(Verdict(task.status.value), errors.STILL_RUNNING, sentence, step)
    # A row that was imported from Trinity Lite can have a gate's verdict without a flow.
    if not task.step.flow_id and task.gate.gate_status and task.gate.acceptance_status in _GATE_VERDICTS:
        verdict = _GATE_VERDICTS[task.gate.acceptance_status]
        code = errors.DONE if verdict is Verdict.ACCEPTED else errors.FAILED
        return Outcome(verdict, code, task.gate.acceptance_reason or "", flow=FlowKind.GATE)
    if task.status is Status.CANCELLED:
        return Outcome(Verdict.CANCELLED, errors.FAILED, "It was cancelled.")
    if task.status is Status.FAILED:
        return Outcome(Verdict.FAILED, errors.FAILED, task.run.error or "It failed.", _after_failure(task))
    if task.run.needs_input:
        return Outcome(Verdict.NEEDS_INPUT, errors.DONE, "The agent stopped to ask a question.", _answer(task))
    return Outcome(Verdict.COMPLETED, errors.DONE, "It completed.")


def is_gated_step(task: Task) -> bool:
    """Whether it stands for one gated step of a plan, and not for the plan."""
    return bool(task.step.flow_id and task.gate.gate_status and not task.step.stands_for_flow)


def of_step(task: Task, members: Sequence[Task]) -> Outcome:
    """The outcome of one step of a pipeline, whose tasks are `members`."""
    if not task.gate.gate_status:
        return of_run(task._replace(run=task.run._replace(needs_input=False)) if gave_result(task) else task)
    verdict, reason = _GATE_VERDICTS.get(task.gate.acceptance_status or ""), task.gate.acceptance_reason or ""
    if verdict is None:
        verdict = Verdict.RUNNING if task.times.started_at or task.status.final else Verdict.QUEUED
        return Outcome(verdict, errors.STILL_RUNNING, "The gate goes on.", ("wait", task.id), FlowKind.GATE)
    found, last = json.loads(task.gate.verification_json or "{}"), tasks_of_step(task, members)[-1]
    code, step = errors.FAILED, _go_on(task, last)
    if verdict is Verdict.ACCEPTED:
        code, step = errors.DONE, ("diff", task.id)
    elif found.get("held"):
        code, step = errors.INCONCLUSIVE, ("accept", task.id, "--why", "TEXT")
    elif found.get("asks"):
        verdict, step = Verdict.NEEDS_INPUT, _answer(task)
    elif last.status is Status.CANCELLED:
        verdict = Verdict.CANCELLED
    elif task.gate.gate_status == "review_failed":
        code = errors.INCONCLUSIVE
    return Outcome(verdict, code, reason, step, FlowKind.GATE)


def gave_result(step: Task) -> bool:
    """A question is no result to build on. But where a step's type asks for an answer, that may end as it likes."""
    if step.status is not Status.COMPLETED or not step.run.needs_input:
        return step.status is Status.COMPLETED
    from trinity.agents import router, routes  # few steps ask, and lists start quicker without these

    return step.task_type != router.DEFAULT_TYPE and step.task_type in routes.load(None).rules


def tasks_of_step(task: Task, members: Sequence[Task]) -> list[Task]:
    """A gated step's primary task, and its later turns, checks and reviews, oldest first."""
    found = {task.id: task}
    for each in members:
        if each.step.parent_task_id in found:
            found[each.id] = each
    return list(found.values())


def exit_code(outcomes: Iterable[Outcome]) -> int:
    """The exit code of the worst outcome."""
    codes = {each.exit_code for each in outcomes}
    return next((code for code in _EXIT_CODES.values() if code in codes), errors.DONE)


def of_flow(bus: Bus, flow_id: str) -> Outcome:
    """The outcome of a flow. For a gate with several candidates, it is that of the one that got furthest."""
    found = [of(bus, task) for task in bus.tasks.of_flow(flow_id) if task.step.stands_for_flow]
    return min(found, key=lambda each: (each.exit_code != errors.DONE, each.verdict is Verdict.BLOCKED))


def command(context: Context, *arguments: str) -> str:
    """A command to advise, with the caller's options that it needs. A URL is left out: it may hold a password."""
    import shlex  # `tasks` gives no advice, and starts quicker without it

    words = ["trinity", *arguments]
    if not paths.is_url(context.db) and context.db != paths.database():
        words += ["--db", context.db]
    if context.agents and arguments[0] in ("retry", "worker"):
        words += ["--agents", context.agents]
    return shlex.join(words)


def _answer(task: Task) -> tuple[str, ...]:
    return "continue", task.id, "ANSWER"


def _after_failure(task: Task) -> tuple[str, ...]:
    """Advise going on, unless the agent itself reported an error, which it would only repeat."""
    if task.run.failure is not Failure.ERROR and task.can_retry:
        return _go_on(task, task) if task.times.started_at else ("retry", task.id)
    return ("logs", task.id) if task.output_file and os.path.exists(task.output_file) else ()


def _go_on(handle: Task, stopped: Task) -> tuple[str, ...]:
    return "continue", handle.id, *more_budget([stopped])


def more_budget(tasks: Sequence[Task]) -> tuple[str, ...]:
    """The option that gives the same budget again, if the last of `tasks` that had one has spent it."""
    last = next((each for each in reversed(tasks) if each.terms.budget), None)
    budget = last.terms.budget if last and last.run.failure is Failure.BUDGET else None
    return ("--budget", f"{budget.usd:g}usd" if budget.usd else f"{(budget.tokens or 0) / 1000:g}k") if budget else ()


def _go_on_with_flow(bus: Bus, flow: Flow, handle: Task) -> tuple[str, ...]:
    return "continue", handle.id, *more_budget(bus.tasks.of_flow(flow.id))


def _of_unfinished(bus: Bus, flow: Flow, task: Task) -> Outcome:
    due = [each for each in bus.tasks.of_flow(flow.id) if not each.status.final and not each.step.held]
    if due and not any(each.output_file for each in due):
        return of_run(due[0])
    begun = task.status.final or task.times.started_at or any(each.times.started_at for each in due)
    verdict = Verdict.RUNNING if begun else Verdict.QUEUED
    sentence = next(filter(None, map(_waits_for_quota, due)), f"The {flow.kind.value} goes on.")
    return Outcome(verdict, errors.STILL_RUNNING, sentence, ("wait", task.id))


def _waits_for_quota(task: Task) -> str | None:
    until = local_time(task.run.resets_at)
    return until and f"It waits for the quota of {task.target_agent}, until {until}."


def _of_gate(bus: Bus, task: Task, flow: Flow) -> Outcome:
    verdict = _GATE_VERDICTS.get(task.gate.acceptance_status or "", Verdict.BLOCKED)
    if verdict is Verdict.ACCEPTED:
        code = errors.DONE
    else:  # another candidate may have passed
        code = errors.FAILED if flow.result is FlowResult.PASSED else _EXIT_CODES[flow.result]
    reason, found = task.gate.acceptance_reason or "", json.loads(task.gate.verification_json or "{}")
    if task.gate.gate_status == "primary_failed" and found.get("asks", task.run.needs_input):
        return Outcome(Verdict.NEEDS_INPUT, code, reason, _answer(task))
    is_held = verdict is Verdict.REVIEW_ATTENTION and found.get("held", flow.result is FlowResult.INCONCLUSIVE)
    if verdict is not Verdict.ACCEPTED and not is_held and os.path.isdir(task.cwd):
        return Outcome(verdict, code, reason, _go_on_with_flow(bus, flow, task))
    return Outcome(verdict, code, reason, _after_gate(task, flow, verdict, bool(found.get("changed"))))


def _after_gate(task: Task, flow: Flow, verdict: Verdict, changed: bool) -> tuple[str, ...]:
    if not flow.checkout and changed and os.path.isdir(task.cwd):
        return ("worktree", "apply" if verdict is Verdict.ACCEPTED else "diff", task.id, *_worktree_root(task))
    if flow.checkout and verdict is Verdict.REVIEW_ATTENTION and task.run.changes:  # a person has to judge the change
        return ("diff", task.id)
    # By default the page would be written into the project, where it would show in `git status`.
    return ("proof", task.id, "--format", "html", "--out", os.path.join(paths.state_dir(), "proofs"))


def _worktree_root(task: Task) -> tuple[str, ...]:
    """The option that finds a task's worktree, which is ROOT/PROJECT/ID-AGENT."""
    usual = os.path.realpath(os.path.join(paths.state_dir(), "worktrees"))
    above, found, _ = task.cwd.partition(f"{os.sep}{task.id}-")
    return ("--worktree-root", os.path.dirname(above)) if found and os.path.dirname(above) != usual else ()


def _of_panel(bus: Bus, flow: Flow, task: Task) -> Outcome:
    if flow.result is FlowResult.PASSED and bus.owns(flow) and not _has_reports(bus, flow):
        return Outcome(Verdict.INCONCLUSIVE, errors.INCONCLUSIVE, "The panel passed, but its reports are gone.")
    verdict, sentence = _PANEL_VERDICTS[flow.result]
    step: tuple[str, ...] = ()
    if verdict is Verdict.INCONCLUSIVE:
        step = ("review",) if bus.owns(flow) and _cannot_go_on(bus, flow) else _go_on_with_flow(bus, flow, task)
    return Outcome(verdict, _EXIT_CODES[flow.result], _with_cause(sentence, flow), step)


def _cannot_go_on(bus: Bus, panel: Flow) -> bool:
    """Whether its reports are gone, or the frozen change of which its reviewers had copies."""
    if not _has_reports(bus, panel):
        return True
    had_copies = json.loads(bus.flows.get(panel.id).state).get("copies")
    return bool(had_copies) and not os.path.isdir(os.path.join(panel.folder, "store"))


def _has_reports(bus: Bus, flow: Flow) -> bool:
    """Whether the panel's reports still exist. Without them its pass does not count."""
    with suppress(ValueError, KeyError, TypeError):
        return os.path.isdir(json.loads(bus.flows.get(flow.id).state)["directory"])
    return False


def _of_pipeline(bus: Bus, flow: Flow, handle: Task) -> Outcome:
    members = bus.tasks.of_flow(flow.id)
    continued = {each.origin.follows for each in members}
    steps = [each for each in members if not each.step.parent_task_id and each.id not in continued]
    gated = [each for each in steps if each.gate.gate_status]
    if flow.result is FlowResult.PASSED and gated:
        changed = any(json.loads(each.gate.verification_json or "{}").get("changed") for each in gated)
        sentence = f"Every step of the plan is done, and {'they pass together' if changed else 'none changed a file'}."
        return Outcome(Verdict.ACCEPTED, errors.DONE, sentence, ("land", handle.id) if changed else ())
    if flow.result is FlowResult.PASSED:
        return Outcome(Verdict.COMPLETED, errors.DONE, "Every step of the pipeline completed.")
    kind, go_on = "plan" if gated else "pipeline", _go_on_with_flow(bus, flow, handle)
    code, verdict = _EXIT_CODES[flow.result], Verdict.BLOCKED if gated else Verdict.FAILED
    ends = ((step, of_step(step, members)) for step in steps)
    stops = [(step, end) for step, end in ends if end.verdict not in (Verdict.ACCEPTED, Verdict.COMPLETED)]
    if flow.stopped:
        return Outcome(verdict, code, _with_cause(f"The {kind} stopped.", flow), go_on)
    if not stops:  # a person has accepted what held it
        return Outcome(Verdict.REVIEW_ATTENTION, code, f"The {kind} has stopped, and can now go on.", go_on)
    step, end = min(stops, key=lambda each: _needs_a_person(each[1]))
    what = "was not accepted" if end.flow else "did not complete"
    if _needs_a_person(end):
        verdict, go_on = end.verdict, end.next
        what = "asks a question" if verdict is Verdict.NEEDS_INPUT else "is held for you"
    cause = "" if verdict is Verdict.NEEDS_INPUT else end.sentence
    return Outcome(verdict, code, f"The {kind} stopped, because task {step.id} {what}.", go_on, cause=cause)


def _needs_a_person(step: Outcome) -> bool:
    return step.verdict is Verdict.NEEDS_INPUT or step.next[:1] == ("accept",)


def landing_refusal(bus: Bus, flow: Flow) -> str | None:
    return (_joining(bus, flow)["refusal"] or flow.stopped) if flow.result is FlowResult.FAILED else None


def _joining(bus: Bus, flow: Flow) -> Any:
    return json.loads(bus.flows.get(flow.id).state)["joining"]


def _of_landing(bus: Bus, flow: Flow) -> Outcome:
    step = ("land", _joining(bus, flow)["change"]["id"])
    if flow.result is FlowResult.PASSED:
        return Outcome(Verdict.COMPLETED, errors.DONE, "The change passed together with the branch.", step)
    sentence, more = f"The change was refused: {landing_refusal(bus, flow)}.", more_budget(bus.tasks.of_flow(flow.id))
    return Outcome(Verdict.FAILED, errors.FAILED, sentence, (*step, "--fix-rounds", "1", *more))


def _with_cause(sentence: str, flow: Flow) -> str:
    return f"{sentence[:-1]}: {flow.stopped.rstrip('.')}." if flow.stopped else sentence
