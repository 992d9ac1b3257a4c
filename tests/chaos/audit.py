"""The checks. Each takes the facts, and yields a line for each violation."""

import json
import re
import signal
from collections import Counter, defaultdict

from chaos.facts import job_of, objects
from chaos.repositories import MINE, MY_APP, STAGED
from chaos.world import PROJECT_CONFIG, REVIEWERS, STEPS
from trinity.flows.gate.rounds import NO_AGENT

FINAL = ("completed", "failed", "cancelled")
MOST_IDLE_CPU = 0.02  # of a core, for one process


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


def _starts(facts):
    return [entry for entry in facts.ledger if entry.event == "start"]


def _completed(facts, task_id):
    return facts.tasks.get(task_id, {}).get("status") == "completed"


def nothing_ran_twice(facts):
    """Only a steer starts a task again, and only `continue` a step."""
    tasks = [(entry.task, entry.heard) for entry in _starts(facts)]
    steps = [(each.job, each.part, each.step) for each in _starts(facts) if each.job not in facts.continued]
    yield from (f"{what} started {count} times" for what, count in Counter(tasks + steps).items() if count > 1)


def no_finished_step_ran_again(facts):
    finished, faulted = {}, set()
    for entry in facts.ledger:
        step, seen = (entry.job, entry.part, entry.step), entry.step.split("+")
        if entry.event == "end":
            if entry.said in ("FIX", "FAIL"):
                faulted.update(seen)
            # After a steer an author finds its own work, just as the fix round that follows it does.
            if _completed(facts, entry.task) and entry.task not in seen:
                finished[step] = entry.task
        elif finished.get(step, entry.task) != entry.task:
            yield f"{entry.task} did {step} again, after {finished[step]}"
        elif entry.part.startswith("author") and "conflict" not in seen:
            is_finished = seen[1] != entry.task and _completed(facts, seen[1])
            if is_finished and seen[1] not in faulted:
                yield f"{entry.task} of {entry.job} redid the work of {seen[1]}, in which nobody had found fault"


def all_work_got_through(facts):
    yield from facts.stuck
    for job, pieces in facts.landed.items():
        checkout = facts.checkouts[job]
        committed = dict(checkout.commits[-1])
        for name in (f"{piece}.work" for piece in pieces):
            if name not in committed or checkout.files.get(name) != f"{committed[name]}\n".encode():
                yield f"{name} of {job} has landed, and is not both on the branch and in the checkout"


def steers_were_heard(facts):
    ends = _entries(facts, "end")
    for task_id in facts.steered:
        if _completed(facts, task_id) and (task_id not in ends or ends[task_id].heard != "steer"):
            yield f"{task_id} took a message, and completed without it"


def no_byte_of_the_users_is_lost(facts):
    for job, checkout in facts.checkouts.items():
        lost = [name for name, content in MINE.items() if checkout.files.get(name) != content]
        lost += ["app.py"] * (not checkout.files.get("app.py", b"").startswith(MY_APP))
        lost += ["the staged version"] * (checkout.staged != STAGED)
        if lost:
            yield f"{job} has lost {lost}"
        if leaked := {path for commit in checkout.commits for path, _ in commit if not path.endswith(".work")}:
            yield f"{job} has committed the user's edits to {sorted(leaked)}"
    for name, expected, found in facts.undone:
        if wrong := [each for each in {*expected, *found} if expected.get(each) != found.get(each)]:
            yield f"{name} gave { {each: found.get(each) for each in wrong} }"


def landed_commits_pass(facts):
    """By the check's own rule, applied here to each commit. Every reviewer has also passed each piece of it."""
    passes = _passes(facts)
    for job, checkout in facts.checkouts.items():
        for number, commit in enumerate(checkout.commits):
            works = [text.split() for path, text in commit if path.endswith(".work")]
            qualities = [each[3] for each in works]
            if "bad" in qualities or qualities.count("only") > 1:
                yield f"commit {number} of {job} fails its check: {works}"
            for _, task_id, *_ in works:
                if missing := {*REVIEWERS, "check"} - passes[job, task_id]:
                    yield f"commit {number} of {job} has the work of {task_id} without {sorted(missing)}"
        if any(before == after for before, after in zip(checkout.commits, checkout.commits[1:])):
            yield f"{job} has landed the same work twice"


def waiting_is_free(facts):
    for use in facts.waiting:
        if use.cpu > MOST_IDLE_CPU or use.written:
            yield f"a {use.what} used {use.cpu:.1%} of a core, and wrote {use.written} bytes"


def nothing_is_left_after_prune(facts):
    yield from facts.left
    if facts.left:
        yield from (f"{key}: {value}" for key, value in facts.kept.items() if key.startswith("kept_") and value)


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


def _passes(facts):
    """Who gave a pass to this very work, by job and by the task that did it."""
    found = defaultdict(set)
    for entry in _entries(facts, "end").values():
        for work in entry.step.split("+") if entry.said == "PASS" else ():
            found[entry.job, work].add(entry.part)
    return found


def _passed_jobs(facts, kind):
    passed = {flow["id"] for flow in facts.flows.values() if (flow["kind"], flow["result"]) == (kind, "passed")}
    return {job_of(task) for task in facts.tasks.values() if task["flow_id"] in passed and task["fronts"]}


def passes_were_earned(facts):
    told = {reply.job for reply in facts.replies for each in objects(reply.text) if "ALL_PASS" in each.values()}
    passes, ends = _passes(facts), _entries(facts, "end").values()
    for job in _passed_jobs(facts, "panel") | told - {None}:
        if missing := set(REVIEWERS) - passes[job, "user"]:
            yield f"the panel of {job} passed without {sorted(missing)}"
    for job in _passed_jobs(facts, "pipeline"):
        done = {entry.piece for entry in ends if (entry.job, entry.code) == (job, "0")}
        if missing := STEPS.keys() - done:
            yield f"the pipeline of {job} passed without {sorted(missing)}"


def acceptances_were_earned(facts):
    ends = _entries(facts, "end")
    claims = [*facts.tasks.values(), *_told_tasks(facts)]
    accepted = {task["id"] for task in claims if task.get("acceptance_status") == "accepted" or task.get("accepted_at")}
    passes = _passes(facts)
    latest = {each.cwd: each for each in _starts(facts) if each.part.startswith("author")}
    # Where changes are joined, no agent writes the first round. `landed_commits_pass` judges the result.
    authored = {each for each in accepted if facts.tasks.get(each, {}).get("target_agent") != NO_AGENT}
    jobs = set()
    for task_id in authored:
        last = latest.get(facts.tasks.get(task_id, {}).get("cwd"))
        jobs.add(last and last.job)
        if not last or last.task not in ends or ends[last.task].code != "0":
            yield f"{task_id} was accepted, and its author did not finish"
        elif missing := {*REVIEWERS, "check"} - passes[last.job, last.task]:
            yield f"{task_id} was accepted without {sorted(missing)}"
    for job in _passed_jobs(facts, "gate") - jobs:
        yield f"the gate of {job} passed with nothing accepted"


def _is_true(facts, task, start, end):
    outcome = task["failure"] or task["status"]
    if end and end.said == "answer" and f"answer-{task['id']}" not in (task["result"] or ""):
        return False
    if outcome == "completed":
        return not start if task["target_agent"] == NO_AGENT else end and end.code == "0"
    if outcome == "error":
        return end and end.code == str(task["returncode"]) != "0"
    if outcome == "timeout":
        return not end and task["timeout"] < 1
    if outcome == "cancelled":
        return {job_of(task), task["flow_id"]} & facts.cancelled or facts.flows.get(task["flow_id"], {}).get("stopped")
    if outcome == "lost":
        # An agent that looks just after its guard or supervisor has died finds another process above it.
        return not end or {int(start.guard), int(start.supervisor)} & facts.killed or start.supervisor in ("0", "1")
    return not start if outcome == "launch" else outcome not in ("auth", "quota")


def outcomes_are_true(facts):
    starts = _entries(facts, "start")
    # The end of a turn says nothing of the one that a steer began after it.
    ends = {task_id: end for task_id, end in _entries(facts, "end").items() if end.heard == starts[task_id].heard}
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
    no_finished_step_ran_again,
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
    all_work_got_through,
    steers_were_heard,
    no_byte_of_the_users_is_lost,
    landed_commits_pass,
    waiting_is_free,
    nothing_is_left_after_prune,
)


def violations(facts):
    return [(check.__name__, line) for check in CHECKS for line in check(facts)]
