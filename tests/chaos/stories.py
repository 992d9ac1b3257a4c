"""Jobs whose users do not give up. Their agents do good work in the end, so each must get through every fault."""

import re
import time

from chaos import repositories
from chaos.world import PANEL

TRIES = 12


def _tries(job, what):
    """Faults can spoil any number of tries. So they then pause, and only tries without one show that work is stuck."""
    world, undisturbed = job.world, 0
    for _ in range(TRIES):
        with world.room:
            pass
        yield
    world.spared.add((job.name, what))
    try:
        while undisturbed < TRIES:
            harm = world.harm()
            yield
            undisturbed += world.harm() == harm
    finally:
        world.spared.discard((job.name, what))
    raise RuntimeError(f"{what}: {(job.last.text + job.last.errors)[-900:]}")


def _good_in_the_end(job, **changes):
    rounds = {name: job.chance.choice([1, 1, 1, 2]) for name in ("passes_from", "checks_from")}
    job.planned(**{"code": 0, "quirk": "none", **rounds, **changes})
    job.world.continued.add(job.name)
    return job.world.repository(job.name, large=job.disturbed and job.chance.random() < 0.1)


def _begin(job, folder, *args):
    """The id to go on with. A caller that was killed has printed none, so it is looked up."""
    known = job.world.first_tasks(folder, job.began)
    for _ in _tries(job, "begin"):
        job.call(*args, cwd=folder, begins=False)
        if new := [each for each in job.world.first_tasks(folder, job.began) if each not in known]:
            if job.last.code == 2:
                job.world.replies.append(job.last._replace(job=job.name))
            return new[0]
    return None


def _disturb(job, folder, task_id, steers=True):
    what = job.chance.choice(["cancel", "steer" if steers else "cancel", None]) if job.disturbed else None
    if what:
        time.sleep(job.chance.uniform(0, 0.4 if what == "steer" else 2))
    if what == "cancel":
        job.world.cancelled.update([job.name, job.world.flow_of(task_id)[0] or job.name])
        job.call("cancel", task_id, cwd=folder, begins=False)
        job.world.counts["fault: cancel"] += 1
    elif what and (steered := job.call("steer", task_id, "change-of-mind", cwd=folder, begins=False)):
        job.world.steered.add(steered["id"])
        job.world.counts["fault: steer"] += 1


def _see_through(job, folder, task_id):
    """Wait, and `continue` until it has passed."""
    for _ in _tries(job, f"continue {task_id}"):
        job.call("wait", task_id, cwd=folder, begins=False)
        if job.last.code in (1, 3):
            flow_id, stopped, passed = job.world.flow_of(task_id)
            if passed:  # another candidate of its best-of has won
                return
            if stopped:  # `continue` clears it from the bus
                job.world.cancelled.add(flow_id)
                job.world.stops.append(stopped)
            job.world.counts["command: continue"] += 1
            job.call("continue", task_id, cwd=folder, begins=False)
            if not flow_id:  # a plain task goes on under a new id
                task_id = job.world.first_tasks(folder, job.began)[-1]
        if job.last.code == 0:
            return


def _insist(job, folder, *args):
    """These commands are too short for most faults to find them, so some get a kill of their own."""
    for _ in _tries(job, " ".join(args)):
        job.world.counts[f"command: {args[args[0] == 'worktree']}"] += 1
        doomed = job.disturbed and job.chance.random() < 0.3 and not job.world.spared
        if job.call(*args, cwd=folder, begins=False, kill_after=job.chance.uniform(0.02, 0.5) if doomed else None):
            return
        if mending := re.search(r"`trinity continue (\w+)`", job.last.text):
            _see_through(job, folder, mending[1])


def _undo(job, folder, task_id, expected, *options):
    # A warning advises this where a run was lost while the disk was full, or was found lost long after.
    query = "SELECT 1 FROM tasks WHERE created_at >= ? AND cwd = ? AND warnings LIKE '% --all`%'"
    options += ("--all",) * bool(job.world.sql(query, job.began, str(folder)))
    _insist(job, folder, "undo", task_id, *options)
    job.world.undone.append((f"{job.name}: undo {task_id} {' '.join(options)}", expected, repositories.files(folder)))


def _land(job, folder, pieces, *ids):
    _insist(job, folder, "land", *ids, "--fix-rounds", "2")
    job.world.landed[job.name] = pieces


def _gate(job, folder, piece, *options):
    options = ["--reviewers", PANEL, "--fix-rounds", job.chance.choice([0, 1, 2]), "--start", *options]
    task_id = _begin(job, folder, "orchestrate", f"implement {job.name} piece={piece}", *options)
    _disturb(job, folder, task_id)
    return task_id


def gate_undo_land(job):
    folder = _good_in_the_end(job)
    before = repositories.files(folder)
    task_id = _gate(job, folder, "w", "--agent", "author-a")
    _see_through(job, folder, task_id)
    after = repositories.files(folder)
    _undo(job, folder, task_id, before)
    _undo(job, folder, task_id, after, "--redo")
    _land(job, folder, "w", task_id)


def best_of_apply_land(job):
    folder = _good_in_the_end(job)
    before = repositories.files(folder)
    _see_through(job, folder, _gate(job, folder, "w", "--best-of", "author-a,author-b"))
    winner = job.world.first_tasks(folder, job.began, accepted=True)[0]
    _insist(job, folder, "worktree", "apply", winner)
    if job.maybe("undo"):
        _undo(job, folder, winner, before)
    _land(job, folder, "w", winner)


def _rivalry(job):
    return job.chance.choice(["none", "clash", "conflict"])


def two_gates_land(job):
    folder = _good_in_the_end(job, rivalry=_rivalry(job))
    ids = [_gate(job, folder, piece, "--agent", "author-a", "--worktree") for piece in "ab"]
    for each in ids:
        _see_through(job, folder, each)
    _land(job, folder, "ab", *ids)


def plan_land(job):
    folder = _good_in_the_end(job, rivalry=_rivalry(job))
    options = ["--pipeline", job.world.plan, "--reviewers", PANEL, "--fix-rounds", "2", "--start"]
    task_id = _begin(job, folder, "orchestrate", f"implement {job.name}", *options)
    _disturb(job, folder, task_id)
    _see_through(job, folder, task_id)
    _land(job, folder, "abc", task_id)


def panel_continued(job):
    folder = job.changed(_good_in_the_end(job, passes_from=1))
    task_id = _begin(job, folder, "zc", "pair", job.name)
    _disturb(job, folder, task_id, steers=False)
    _see_through(job, folder, task_id)


def task_continued(job):
    folder = _good_in_the_end(job, nap=0.8)
    task_id = _begin(job, folder, "dispatch", "plain", f"{job.name} long", "--start")
    _disturb(job, folder, task_id)
    _see_through(job, folder, task_id)


def damage_undone(job):
    """The agent destroys every kind of uncommitted work."""
    folder = _good_in_the_end(job)
    before = repositories.files(folder)
    task_id = _begin(job, folder, "dispatch", "vandal", f"{job.name} careless", "--start")
    _disturb(job, folder, task_id, steers=False)
    for _ in _tries(job, "wait"):
        job.call("wait", task_id, cwd=folder, begins=False)
        if job.last.code in (0, 1):
            break
    if repositories.files(folder) != before:
        _undo(job, folder, task_id, before)


KINDS = (gate_undo_land, best_of_apply_land, two_gates_land, plan_land, panel_continued, task_continued, damage_undone)
