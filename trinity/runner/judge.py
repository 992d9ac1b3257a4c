"""Deciding a run's result from how its process ended and what it printed."""

from __future__ import annotations

import json
import os
import signal
from contextlib import suppress

from trinity import limits
from trinity.agents import allowing, questions, resets, stock
from trinity.agents.clis.contract import Allows
from trinity.agents.clis.event import Event
from trinity.agents.failures import classify, classify_text
from trinity.agents.transcript import Problem, Transcript
from trinity.model import CHECK, Access, Failure, RunResult, Status, Task, Usage
from trinity.runner import run_files, spending
from trinity.runner.journal import Cause, Ending
from trinity.runner.output import Output
from trinity.text import duration, one_line, printable, storable

_NEXT_STEP = {
    Failure.AUTH: " Log in to its CLI, or check its key.",
    Failure.QUOTA: " Try again later, or use another provider.",
    Failure.BUDGET: " Its work is kept: continue it with a new --budget.",
}
_ERROR_BYTES = 2000
# A wrapper script exits with these when its program gets INT, ABRT, KILL, SEGV or TERM.
_SIGNALLED_IN_A_SHELL = (130, 134, 137, 139, 143)
# The warning that goes with `needs_input`.
ASKED = "It stopped to ask a question, so the work may not be done. Answer it in a follow-up."


def judge(task: Task, ending: Ending, output: Output, earlier: Usage | None) -> RunResult:
    """`earlier` is what the conversation had used before this run, if that is known."""
    output.finish()
    log = output.transcript
    oversized = bool(output.stream and output.stream.oversized and not log.finished)
    as_events = log.recognised and not oversized
    result = _result_text(*(log.answer.whole if as_events else run_files.ends(output.path, output.start)), output.path)
    stderr = _text(output.last_errors(_ERROR_BYTES))
    warnings = _refusals(task, output)
    if output.stream and result and not as_events:
        warnings.append("The output was not in the format expected of this CLI, so it is kept as text.")

    problem = _stopped(task, ending, log, stderr)
    if ending.cause in (Cause.EXITED, Cause.LINGERED, Cause.HOPELESS):
        problem = _checked(ending) if task.target_agent == CHECK else _reported(ending, log, as_events, result, stderr)
        if problem and problem.failure in _NEXT_STEP:
            problem = problem._replace(message=f"{problem.message.rstrip('.')}.{_NEXT_STEP[problem.failure]}")
    if _output_was_removed(task, ending, output):
        problem = Problem(Failure.LOST, f"its output, {output.path}, was removed during the run.{task.retry_advice}")
    status = Status.CANCELLED if ending.cause is Cause.CANCELLED else Status.FAILED if problem else Status.COMPLETED
    if status is Status.COMPLETED and as_events and not log.finished:
        warnings.append("The CLI exited without its final event, so the answer may be cut off.")
    if status is Status.COMPLETED and not result:
        if not output.stream:
            result = _result_text(*run_files.ends(run_files.stderr_file(output.path), output.errors_start), output.path)
        result = result or f"{task.target_agent} completed without output"
    needs_input = status is Status.COMPLETED and _asks(task, log, result)
    usage = _usage(log, earlier)
    if usage and task.target_agent in stock.GATEWAYS:  # claude knows only Anthropic's prices
        usage = usage._replace(cost_usd=None)
    budget = task.terms.budget
    if budget and log.acted and ending.cause is not Cause.STEERED and spending.amount(budget, usage) is None:
        unit = "cost" if budget.usd else "usage"
        warnings.append(f"{task.target_agent} reported no {unit} for this turn, so the budget has not counted it.")
    resets_at = None
    if problem and problem.failure is Failure.QUOTA:
        resets_at = log.resets_at or resets.from_text(f"{problem.message}\n{stderr}")
    return RunResult(
        status=status,
        failure=problem.failure if problem else None,
        error=storable(f"{task.target_agent} failed: {problem.message}") if problem else None,
        result=result or None,
        # The code of a process that we stopped after its answer says nothing about the run.
        returncode=None if log.finished and ending.cause is not Cause.EXITED else ending.returncode,
        session_id=one_line(storable(log.session_id)) if log.session_id else None,
        usage=usage,
        session_usage=log.session_usage if log.session_usage != Usage() and log.acted else None,
        warnings=(*map(storable, warnings), *([ASKED] if needs_input else [])),
        needs_input=needs_input,
        resets_at=resets_at,
        refused=tuple(map(storable, log.refused_commands)),
    )


def _asks(task: Task, log: Transcript, result: str) -> bool:
    """Whether the agent stopped for an answer, instead of doing the work."""
    if task.target_agent == CHECK or (log.written and not log.refusals):
        return False
    if task.terms.access is Access.READ:  # its words are the work, so only a call of the question tool tells
        return log.asked and not task.step.flow_id
    return log.asked or questions.asks(task.prompt, result, task.task_type)


def _output_was_removed(task: Task, ending: Ending, output: Output) -> bool:
    """Whether the run's files were removed, and an answer or an error may have gone with them."""
    if ending.cause is Cause.LOST:  # which may have come before there was any output
        return bool(task.times.started_at) and not os.path.isdir(os.path.dirname(output.path))
    # A failing exit code is believed. A signal is not: a reader that missed the run's lock may have sent it.
    if ending.cause is not Cause.EXITED or (ending.returncode or 0) > 0:
        return False
    return task.target_agent != CHECK and not output.transcript.finished and run_files.size(output.path) is None


def _stopped(task: Task, ending: Ending, log: Transcript, stderr: str) -> Problem | None:
    """The failure of a run that did not end by itself."""
    if ending.cause is Cause.LAUNCH:
        return Problem(Failure.LAUNCH, f"it could not be started: {ending.detail}. Check it with `trinity zc doctor`.")
    if ending.cause is Cause.FLOODED:
        return Problem(Failure.ERROR, f"stopped for printing over {limits.OUTPUT_BYTES // limits.MB} MB.")
    if ending.cause is Cause.BUDGET:
        return Problem(Failure.BUDGET, f"{ending.detail}.{_NEXT_STEP[Failure.BUDGET]}")
    if ending.cause in (Cause.LOST, Cause.STEERED):  # a steered turn is the last only if the next never started
        when = "during" if task.times.started_at else "before"
        return Problem(Failure.LOST, f"its supervisor was ended {when} the run.{task.retry_advice}")
    if ending.cause is Cause.EXPIRED:
        why = "its lease on the bus could not be renewed"
        return Problem(Failure.LOST, f"it was stopped, as {why}.{task.retry_advice}")
    if ending.cause is not Cause.DEADLINE or (log.finished and not log.problem):
        return None
    message = f"timed out after {duration(task.terms.timeout or 0)}"
    if log.problem:
        cause = _with_stderr_cause(log.problem, stderr)
        failure = Failure.TIMEOUT if cause.failure is Failure.ERROR else cause.failure
        return Problem(failure, f"{message} while retrying: {cause.message}")
    return Problem(Failure.TIMEOUT, f"{message}. Allow more with --timeout.")


def _checked(ending: Ending) -> Problem | None:
    """A project's command is judged by its exit code alone, whatever it prints."""
    return Problem(Failure.ERROR, _exit(ending.returncode)) if ending.returncode else None


def _reported(ending: Ending, log: Transcript, as_events: bool, result: str, stderr: str) -> Problem | None:
    """The failure that an agent tells of, by its events or its exit code."""
    code = (ending.returncode or 0) if ending.cause is Cause.EXITED else 0
    said = "" if as_events else _text(result[-_ERROR_BYTES:].encode())
    if code < 0 or code in _SIGNALLED_IN_A_SHELL:  # whatever it printed last is not why it ended
        last_words = log.problem.message if log.problem else stderr or said
        return Problem(Failure.ERROR, _exit(code) + (f", after it printed: {last_words}" if last_words else ""))
    if as_events and log.problem:
        return _with_stderr_cause(log.problem, stderr)
    if code and not log.excused:
        failure = classify_text(stderr)
        failure = classify_text(said) if failure is Failure.ERROR else failure
        return Problem(failure, stderr or said or _exit(code))
    if not as_events:
        return _error_event(result) if result.startswith("{") else None
    if log.finished and not log.acted:
        return Problem(Failure.ERROR, "it ended without a word or a tool call. A hook may have blocked the prompt.")
    if log.finished or (result and not log.activity.startswith("tool")):
        return None
    cause = f", after it was refused {log.refusals[-1]}" if log.refusals else ""
    return Problem(Failure.ERROR, f"it ended without an answer{cause}.")


def _with_stderr_cause(problem: Problem, stderr: str) -> Problem:
    """Some CLIs give the status of a failed request on stderr only."""
    line = next((line for line in reversed(stderr.splitlines()) if "Error" in line and _is_auth_or_quota(line)), None)
    if problem.failure is Failure.ERROR and line:
        return Problem(classify(line), f"{problem.message} ({one_line(line)})")
    return problem


def _is_auth_or_quota(message: str) -> bool:
    return classify(message) is not Failure.ERROR


def _error_event(result: str) -> Problem | None:
    """An auth or quota error that an unknown CLI printed as its last line of JSON, though it exited 0."""
    line = result[-_ERROR_BYTES:].rpartition("\n")[2]
    with suppress(ValueError, RecursionError):
        event = Event(json.loads(line))
        if (event["type"].text == "error" or event["is_error"].value is True) and _is_auth_or_quota(line):
            return Problem(classify(line), one_line(line, 500))
    return None


def _exit(returncode: int) -> str:
    if returncode > 0:
        return f"exit code {returncode}"
    return f"killed by signal {-returncode} ({signal.strsignal(-returncode)})"


def _refusals(task: Task, output: Output) -> list[str]:
    log = output.transcript
    if not log.refusals:
        return []
    way = {
        Access.READ: "run it again with --access edit, or --access full for commands",
        Access.FULL: "change the CLI's own settings",
    }.get(task.terms.access or Access.EDIT, "run it again with --access full, or permit them in the CLI's settings")
    has_rules = output.stream and output.stream.cli.allows is Allows.EXACTLY
    options = allowing.options(log.refused_commands, task.terms.allow)
    if has_rules and options and task.terms.access is not Access.FULL:
        edit = "--access edit " if task.terms.access is Access.READ else ""
        way = f"run it again with {edit}{options}, or with --access full"
    return [f"Refused tool calls: {', '.join(log.refusals)}. To allow them, {way}."]


def _usage(log: Transcript, earlier: Usage | None) -> Usage | None:
    """This run's usage: as its CLI reported it, or else as the growth of the session's totals."""

    def this_run(own: float | None, least: float | None, total: float | None, before: float | None) -> float | None:
        if own is not None or total is None or before is None or total < before:
            return least if own is None else own
        return total - before

    *tokens, cost = map(this_run, log.usage, log.so_far, log.session_usage, earlier or Usage())
    sent, received, cached = (None if count is None else int(count) for count in tokens)
    usage = Usage(sent, received, cached, None if cost is None else round(cost, 8))
    return None if usage == Usage() else usage


def _text(data: bytes) -> str:
    return printable(data.decode(errors="replace")).strip()


def _result_text(data: bytes, cut: int, path: str) -> str:
    """Text for the bus: all of it, or its head and tail around a line that says where the whole is."""
    # Replacement characters take three bytes each, so the text may have outgrown the limit.
    data = data.decode(errors="replace").strip().encode()
    if not cut and len(data) <= limits.RESULT_BYTES:
        return data.decode()
    note = f"\n\n[... cut here; the whole output is in {path} ...]\n\n"
    half = (limits.RESULT_BYTES - len(note.encode())) // 2 - 1024
    return data[:half].decode(errors="ignore") + note + data[-half:].decode(errors="ignore")
