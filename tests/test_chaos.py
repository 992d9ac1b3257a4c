"""A short fault campaign, and proof that each of its checks can fail."""

import json
import shutil
import signal
import subprocess
import sys
from copy import deepcopy
from types import SimpleNamespace

import pytest
from chaos import audit, facts, herd, repositories, stories, tidying, waiting
from chaos.jobs import Job, gate, panel, pipeline, resumed
from chaos.world import Reply, World

from support import until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the campaign finds its processes through /proc")


@pytest.fixture(scope="module")
def calm(tmp_path_factory, unpacked, fork_server):
    """A world in which five jobs went well, job-0 to job-4, and its facts."""
    world = World(tmp_path_factory.mktemp("calm"), unpacked, "proc", fork_server)
    for number, kind in enumerate((resumed, panel, gate, pipeline, stories.gate_undo_land)):
        job = Job(world, None, 0, number)
        job.maybe, job.disturbed = lambda *_: (), False
        job.planned(nap=0, code=0, stray=0, quirk="none", passes_from=1, checks_from=1)
        kind(job)
    until(lambda: not herd.members(world))
    return world, facts.gather(world)


def entry(found, part, event="end"):
    return next(each for each in found.ledger if (each.part, each.event) == (part, event))


def row(**changes):
    return lambda found: found.tasks[entry(found, "claude").task].update(changes)


def noted(job, part, **changes):
    def plant(found):
        found.ledger = [
            each._replace(**changes) if (each.job, each.part) == (job, part) else each for each in found.ledger
        ]

    return plant


def replied(*reply):
    return lambda found: found.replies.append(Reply(*reply))


def again(part, **changes):
    return lambda found: found.ledger.append(entry(found, part, "start")._replace(**changes))


def told_otherwise(found):
    told = {**found.tasks[entry(found, "claude").task], "status": "failed"}
    found.replies.append(Reply(None, json.dumps(told)))


def later(job, part, **changes):
    """Another task, in a job that was continued."""

    def plant(found):
        start = next(each for each in found.ledger if (each.job, each.part) == (job, part))
        found.ledger.append(start._replace(task="later", **changes))

    return plant


def redone(found):
    last = [each for each in found.ledger if (each.job, each.part) == ("job-4", "author-a")][-1]
    found.ledger.append(last._replace(event="start", task="later", step=f"w+{last.task}"))


def steered(found):
    found.steered.add(entry(found, "plain").task)


UNKNOWN = json.dumps({"id": "0" * 12, "status": "queued", "target_agent": "queued"})
PLANTS = {
    "a row is gone": ("no_task_is_lost", lambda found: found.tasks.pop(entry(found, "check").task)),
    "an MCP client's task is unknown": ("no_task_is_lost", replied(None, json.dumps({"content": [{"text": UNKNOWN}]}))),
    "a task starts again": ("nothing_ran_twice", again("plain", step="other")),
    "a step starts again": ("nothing_ran_twice", again("check", task="other")),
    "turns overlap": ("turns_did_not_overlap", lambda found: found.ledger.insert(1, found.ledger.pop(2))),
    "a task runs": ("all_has_ended", row(status="running")),
    "a task is queued": ("all_has_ended", row(status="queued")),
    "a flow is open": ("all_has_ended", lambda found: next(iter(found.flows.values())).update(finished_at=None)),
    "a caller hung": ("all_has_ended", lambda found: found.hung.append("wait")),
    "a process lives": ("no_process_is_left", lambda found: found.processes.update({7: b"sleep"})),
    "a panel's reviewer objected": ("passes_were_earned", noted("job-1", "reviewer-b", said="FIX")),
    "a caller heard of a pass": ("passes_were_earned", replied("job-9", '{"verdict": "ALL_PASS"}')),
    "a pipeline's step failed": ("passes_were_earned", noted("job-3", "plain", code="5")),
    "a gate's reviewer objected": ("acceptances_were_earned", noted("job-2", "reviewer-a", said="FIX")),
    "a reviewer saw other work": ("acceptances_were_earned", noted("job-2", "reviewer-b", step="other")),
    "the check failed": ("acceptances_were_earned", noted("job-2", "check", said="FAIL")),
    "the author went on": ("acceptances_were_earned", again("author-a", task="later", step="w+other")),
    "a failure is called completed": ("outcomes_are_true", noted("job-0", "claude", code="5")),
    "an answer is gone": ("outcomes_are_true", row(result="")),
    "a success is called cancelled": ("outcomes_are_true", row(status="cancelled")),
    **{
        f"a success is called {failure}": ("outcomes_are_true", row(status="failed", failure=failure))
        for failure in ("lost", "launch", "error", "timeout", "quota")
    },
    "a caller heard of another end": ("outcomes_are_true", told_otherwise),
    "a refused job ran": ("refusals_started_nothing", replied("job-0", "", "", 2)),
    "a traceback": ("no_crash_reached_a_user", replied(None, "", "Traceback (most recent call last):")),
    "an internal error": ("no_crash_reached_a_user", row(error="Internal error: KeyError")),
    "a caller crashed": ("no_crash_reached_a_user", replied(None, "", "", -signal.SIGBUS)),
    "the config is cut": ("the_config_is_intact", lambda found: vars(found).update(config=found.config[:-9])),
    "a pointer is wrong": ("the_config_is_intact", noted("job-0", "claude", task="other")),
    "the database is damaged": ("the_database_is_sound", lambda found: vars(found).update(integrity=["page 7"])),
    "a finished review runs again": ("no_finished_step_ran_again", later("job-4", "reviewer-a")),
    "good work is redone": ("no_finished_step_ran_again", redone),
    "a job is stuck": ("all_work_got_through", lambda found: found.stuck.append("continue")),
    "landed work is not on the branch": ("all_work_got_through", lambda found: found.checkouts["job-4"].commits.pop()),
    "a steer is dropped": ("steers_were_heard", steered),
    "an undo leaves a file": ("no_byte_of_the_users_is_lost", lambda found: found.undone[0][2].update(x=b"")),
    "landed work was not reviewed": ("landed_commits_pass", noted("job-4", "reviewer-a", said="FIX")),
}


# Faults in a real checkout or state folder, so that the looking is tried as well as the judging.
DAMAGE = {
    "rm mine.txt": "no_byte_of_the_users_is_lost",
    "echo x >.env": "no_byte_of_the_users_is_lost",
    "git checkout -q app.py": "no_byte_of_the_users_is_lost",
    "git reset -q": "no_byte_of_the_users_is_lost",
    "echo job-4 t 1 good >x.work; git add -A; git commit -qm x": "no_byte_of_the_users_is_lost",
    "sed -i s/good/bad/ w.work; git commit -qm x w.work": "landed_commits_pass",
    "git commit -qm x --allow-empty --only": "landed_commits_pass",
    "git branch trinity/x/plan": "nothing_is_left_after_prune",
    ": >.git/index.lock": "nothing_is_left_after_prune",
    "mkdir $HOME/.trinity-lite/runs/x": "nothing_is_left_after_prune",
    ": >$TMPDIR/x": "nothing_is_left_after_prune",
}


@pytest.mark.slow
def test_every_check_notices_what_is_planted(calm):
    """One test, so that parallel workers do not each run the jobs."""
    world, sound = calm
    assert audit.violations(sound) == []
    planted = {*(check for check, _ in PLANTS.values()), *DAMAGE.values(), "waiting_is_free"}
    assert planted == {check.__name__ for check in audit.CHECKS}
    for name, (check, plant) in PLANTS.items():
        found = deepcopy(sound)
        plant(found)
        assert list(getattr(audit, check)(found)), name

    for script, check in DAMAGE.items():
        folder = shutil.copytree(world.user.home / "job-4", world.user.home / "job-5")
        subprocess.run(["sh", "-ec", script], cwd=folder, env=world.user.env, check=True)
        found = deepcopy(sound)
        found.checkouts["job-4"] = repositories.look(folder)
        found.left = tidying.left(world) if "prune" in check else []
        assert list(getattr(audit, check)(found)), script
        for each in (folder, world.user.state / "runs/x"):
            shutil.rmtree(each, ignore_errors=True)


def test_a_process_that_spins_or_writes_while_it_waits_is_noticed():
    scripts = {"sleeper": "read _", "spinner": "while :; do :; done", "writer": "while echo; do :; done"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    started = {name: subprocess.Popen(["sh", "-c", script], **pipes) for name, script in scripts.items()}

    def noticed():
        uses = waiting.measure({process.pid: name for name, process in started.items()}, 0.05)
        found = {line.split()[1] for line in audit.waiting_is_free(SimpleNamespace(waiting=uses))}
        return found == {"spinner", "writer"} and [use.what for use in uses if use.written] == ["writer"]

    try:
        until(noticed)
    finally:
        for process in started.values():
            with process:
                process.kill()


def test_only_a_campaigns_own_processes_are_found_and_signalled(tmp_path, unpacked):
    ours, theirs = (World(tmp_path / name, unpacked, "proc") for name in ("one", "one-more"))
    mine, other = (subprocess.Popen(["sleep", "300"], env=world.user.env) for world in (ours, theirs))
    try:
        assert until(lambda: list(herd.members(ours))) == [mine.pid]
        assert not herd.send(ours, other.pid, signal.SIGKILL)
        herd.end_all(ours)
        assert mine.wait() == -signal.SIGKILL and other.poll() is None
    finally:
        for process in (mine, other):
            process.kill()
            process.wait()


def test_a_child_is_not_taken_for_its_parent_before_its_exec(tmp_path, unpacked):
    world = World(tmp_path, unpacked, "proc")
    command = [sys.executable, "-c", "import os; os.fork(); os.read(0, 1)", herd.ROLES["guard"]]
    with subprocess.Popen(command, env=world.user.env, stdin=subprocess.PIPE) as guard:
        until(lambda: len(herd.members(world)) == 2)
        roles = {pid: herd.role(world, pid, command) for pid, command in herd.members(world).items()}
    assert roles.pop(guard.pid) == "guard" and list(roles.values()) == [None]


def test_only_tries_without_a_fault_show_that_work_is_stuck(tmp_path, unpacked):
    world, spared = World(tmp_path, unpacked, "proc"), []
    job = SimpleNamespace(world=world, name="job-0", last=Reply(None, "refused"))
    with pytest.raises(RuntimeError, match="refused"):
        for number, _ in enumerate(stories._tries(job, "continue")):
            spared.append(bool(world.spared))
            if number < stories.TRIES + 3:
                world.killed.add(number)
    assert spared == [False] * stories.TRIES + [True] * (stories.TRIES + 3) and not world.spared
