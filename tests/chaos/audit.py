"""The checks. Each takes the facts, and yields a line for each violation."""

import json
import re
import signal
from collections import Counter

from chaos.facts import job_of, objects
from chaos.world import PROJECT_CONFIG, REVIEWERS, STEPS

FINAL = ("completed", "failed", "cancelled")


def _entries(facts, event):
    return {entry.task: entry for entry in facts.ledger if entry.event == event}


def _told(facts):
    return [each for reply in facts.replies for each in objects(reply.text)]


def _told_tasks(facts):
    return [each for each in _told(facts) if {"id", "status", "target_agent"} <= each.keys()]


def no_task_is_lost(facts):
    known = {*_entries(facts, "start"), *(task["id"] for task in _told_tasks(facts))}
    for each in _told(facts):
        known.update(each.get("task_ids", []), filter(None, [each.get("task_id")]))
    for task_id in known - facts.tasks.keys():
        yield f"{task_id} is not on the bus"


def nothing_ran_twice(facts):
    starts = [entry for entry in facts.ledger if entry.event == "start"]
    for key in (lambda entry: entry.task, lambda entry: (entry.job, entry.part, entry.step)):
        yield from (f"{what} started {count} times" for what, count in Counter(map(key, starts)).items() if count > 1)


def turns_did_not_overlap(facts):
    speaking = {}
    for entry in facts.ledger:
        task = facts.tasks.get(entry.task)
        if task and task["conversation"] != "apart":
            instance = task["cwd"], task["instance"]
            if entry.event == "start":
                speaking[instance] = entry.task
            elif speaking.get(instance) != entry.task:
                yield f"{entry.task} was still at work when {speaking.get(instance)} began on {task['instance']}"


def all_has_ended(facts):
    yield from (f"{task['id']} is {task['status']}" for task in facts.tasks.values() if task["status"] not in FINAL)
    yield from (
        f"{flow['kind']} {flow['id']} is unfinished" for flow in facts.flows.values() if not flow["finished_at"]
    )
    yield from (f"hung: {what}" for what in facts.hung)


def no_process_is_left(facts):
    yield from (f"{pid}: {command[-100:]}" for pid, command in facts.processes.items())


def _passed(facts, job, step):
    """Who gave a pass to this very work."""
    ends = _entries(facts, "end").values()
    return {entry.part for entry in ends if (entry.job, entry.step, entry.said) == (job, step, "PASS")}


def _passed_jobs(facts, kind):
    passed = {flow["id"] for flow in facts.flows.values() if (flow["kind"], flow["result"]) == (kind, "passed")}
    return {job_of(task) for task in facts.tasks.values() if task["flow_id"] in passed and task["fronts"]}


def passes_were_earned(facts):
    told = {reply.job for reply in facts.replies for each in objects(reply.text) if "ALL_PASS" in each.values()}
    for job in _passed_jobs(facts, "panel") | told - {None}:
        if missing := set(REVIEWERS) - _passed(facts, job, "user"):
            yield f"the panel of {job} passed without {sorted(missing)}"
    for job in _passed_jobs(facts, "pipeline"):
        done = {entry.step for entry in _entries(facts, "end").values() if (entry.job, entry.code) == (job, "0")}
        if missing := STEPS.keys() - done:
            yield f"the pipeline of {job} passed without {sorted(missing)}"


def acceptances_were_earned(facts):
    starts, ends = _entries(facts, "start"), _entries(facts, "end")
    claims = [*facts.tasks.values(), *_told_tasks(facts)]
    accepted = {task["id"] for task in claims if task.get("acceptance_status") == "accepted" or task.get("accepted_at")}
    for task_id in accepted:
        first = starts.get(task_id)
        turns = [each.task for each in starts.values() if first and (each.job, each.part) == (first.job, first.part)]
        if not turns or turns[-1] not in ends or ends[turns[-1]].code != "0":
            yield f"{task_id} was accepted, and its author did not finish"
        elif missing := {*REVIEWERS, "check"} - _passed(facts, first.job, turns[-1]):
            yield f"{task_id} was accepted without {sorted(missing)}"
    for job in _passed_jobs(facts, "gate") - {starts[each].job for each in accepted & starts.keys()}:
        yield f"the gate of {job} passed with nothing accepted"


def _is_true(facts, task, start, end):
    outcome = task["failure"] or task["status"]
    if end and end.said == "answer" and f"answer-{task['id']}" not in (task["result"] or ""):
        return False
    if outcome == "completed":
        return end and end.code == "0"
    if outcome == "error":
        return end and end.code == str(task["returncode"]) != "0"
    if outcome == "timeout":
        return not end and task["timeout"] < 1
    if outcome == "cancelled":
        return job_of(task) in facts.cancelled or facts.flows.get(task["flow_id"], {}).get("stopped")
    if outcome == "lost":
        # An agent that looks just after its guard or supervisor has died finds another process above it.
        return not end or {int(start.guard), int(start.supervisor)} & facts.killed or start.supervisor in ("0", "1")
    return not start if outcome == "launch" else outcome not in ("auth", "quota")


def outcomes_are_true(facts):
    starts, ends = _entries(facts, "start"), _entries(facts, "end")
    for task_id, task in facts.tasks.items():
        if not _is_true(facts, task, starts.get(task_id), end := ends.get(task_id)):
            yield f"{task_id} is {task['failure'] or task['status']} ({task['error']}), and its agent noted {end}"
    for told in _told_tasks(facts):
        if told["status"] in FINAL and (task := facts.tasks.get(told["id"])) and task["status"] != told["status"]:
            yield f"{told['id']} was said to be {told['status']}, and is {task['status']}"


def refusals_started_nothing(facts):
    started = {entry.job for entry in facts.ledger}
    for reply in facts.replies:
        if reply.code == 2 and reply.job in started:
            yield f"{reply.job} ran, and its caller got exit 2: {reply.text.strip()}"


def no_crash_reached_a_user(facts):
    texts = [
        *(reply.text + reply.errors for reply in facts.replies),
        *(f"{task['error']} {task['warnings']} {task['acceptance_reason']}" for task in facts.tasks.values()),
        *(flow["stopped"] or "" for flow in facts.flows.values()),
        *facts.messages,
    ]
    yield from (text[-600:] for text in texts if re.search("Traceback|[Ii]nternal error", text))
    for reply in facts.replies:
        if (reply.code or 0) < 0 and not (reply.code == -signal.SIGKILL and reply.pid in facts.killed):
            yield f"process {reply.pid} died of signal {-reply.code}"


def the_config_is_intact(facts):
    config = next(objects(facts.config), {})
    pointers = config.pop("sessions", {})
    if config != PROJECT_CONFIG:
        yield f"it now holds {facts.config[:200]!r}"
    sessions = {f"s-{entry.task}" for entry in facts.ledger if entry.part == "claude"}
    yield from (f"no session is {json.dumps(each)}" for each in pointers.values() if each["session_id"] not in sessions)


def the_database_is_sound(facts):
    if facts.integrity != ["ok"]:
        yield from facts.integrity


CHECKS = (
    no_task_is_lost,
    nothing_ran_twice,
    turns_did_not_overlap,
    all_has_ended,
    no_process_is_left,
    passes_were_earned,
    acceptances_were_earned,
    outcomes_are_true,
    refusals_started_nothing,
    no_crash_reached_a_user,
    the_config_is_intact,
    the_database_is_sound,
)


def violations(facts):
    return [(check.__name__, line) for check in CHECKS for line in check(facts)]
