"""A gate's checks: the doctor's, then the project's commands one by one, then any verifier of the caller's."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace

from trinity import sensitive
from trinity.checks import definitions, ignored_imports
from trinity.engine.launch import Run
from trinity.flows.context import FlowContext
from trinity.flows.gate.rounds import CheckResult, GatePlan, Round
from trinity.flows.gate.states import Checks
from trinity.flows.gate.workspace import Workspace
from trinity.model import Failure, Status, Task
from trinity.runner import journal, liveness, run_files
from trinity.text import one_line, printable

TAIL_BYTES = 3000
VERIFIER = "verifier"
SAME_TREE = "same_tree"


def fingerprints(plan: GatePlan, workspace: Workspace, view: str | None = None) -> tuple[tuple[str, str], ...]:
    """What defines the checks now or, given a `view` of the checkout, what did before the agent started."""
    found = _defined(plan, workspace, workspace.root)
    if view and view != workspace.root:
        inside = [each for each in _defined(plan, workspace, view) if not each[0].startswith(os.pardir + os.sep)]
        found = inside + [each for each in found if each[0].startswith(os.pardir + os.sep)]
    excludes = workspace.excluded if view else workspace.excludes()
    return (*found, *([(".git/info/exclude", excludes)] if excludes else []))


def _defined(plan: GatePlan, workspace: Workspace, root: str) -> list[tuple[str, str]]:
    commands = ((each.text.replace(workspace.root, root), os.path.join(root, each.folder)) for each in plan.commands)
    return [
        (os.path.relpath(path, root), digest)
        for text, folder in commands
        for path, digest in sorted(definitions.fingerprints(text, folder))
    ]


def step(
    ctx: FlowContext,
    plan: GatePlan,
    workspace: Workspace,
    expected: Sequence[tuple[str, str]],
    primary_id: str,
    this: Round,
) -> tuple[Workspace, Round, list[Run]]:
    """The next step of a round's checks. `expected` has their fingerprints from before the agent started."""
    assert this.tree
    if not this.checked:
        return workspace, _before_commands(ctx, plan, workspace, expected, this), []
    if this.check_id:
        if not ctx.ended(this.check_id):
            return workspace, this, []
        result = _of_task(ctx.task(this.check_id), this.tree)
        return workspace, replace(this, checked=(*this.checked, result), check_id=None), []
    done = sum(each.task_id is not None for each in this.checked)
    sound = not any(each.broken for each in this.checked)
    if sound and done < len(plan.commands):
        command = plan.commands[done]
        folder = os.path.normpath(os.path.join(workspace.root, command.folder))
        run = ctx.command(command.text, folder, primary_id, plan.check_seconds)
        return workspace, replace(this, check_id=run.task.id), [run]
    if sound and plan.has_verifier and all(each.name != VERIFIER or each.task_id for each in this.checked):
        if liveness.is_locked(liveness.caller_lock_file(ctx.flow)):
            return workspace, replace(this, awaits_verifier=True), []
        result = CheckResult(VERIFIER, False, "its program ended before it had answered", broken=True)
        return workspace, verified(this, result), []
    workspace, moved = workspace.after_checks(ctx, this.tree)
    this = _closed(this, [_moved(moved, "while the checks ran")] if moved else [])
    if this.checks is Checks.FAILED and workspace.in_worktree and not plan.setup:
        this = replace(this, note=f"{this.note}. A new worktree has no dependencies or submodules: see worktree.setup")
    return workspace, this, []


def verified(this: Round, result: CheckResult) -> Round:
    return replace(this, checked=(*this.checked, replace(result, tree=this.tree)), awaits_verifier=False)


def _before_commands(
    ctx: FlowContext, plan: GatePlan, workspace: Workspace, expected: Sequence[tuple[str, str]], this: Round
) -> Round:
    assert this.tree and this.patch_file
    if rewritten := sorted({path for path, _ in set(expected) - set(fingerprints(plan, workspace))}):
        note = f"the check itself was changed, in {one_line(', '.join(rewritten))}"
        result = CheckResult("checks_unchanged", False, note)
        return replace(this, checks=Checks.REWRITTEN, note=note, checked=(result,))
    if moved := workspace.store(ctx).differences(this.tree, workspace.freeze(ctx).after):
        return _closed(this, [_moved([each.new.path for each in moved], "after the agent had finished")])
    if hidden := ignored_imports.imported(
        workspace.root, workspace.store(ctx), this.patch_file, this.tree, set(workspace.known_source)
    ):
        detail = f"git ignores {one_line(', '.join(hidden), 100)}, which the change imports: mend the ignore rule"
        return _closed(this, [CheckResult("source_not_ignored", False, detail)])
    return replace(this, checked=(_doctor(ctx, plan, this),))


def _doctor(ctx: FlowContext, plan: GatePlan, this: Round) -> CheckResult:
    """Check only what this flow used, so that an agent which it never needed cannot block it."""
    inconsistent = ctx.bus.tasks.inconsistent_acceptances(5, ctx.flow.id)
    faults = [f"the evidence on the bus contradicts itself in task {each}" for each in inconsistent]
    reviewers = plan.reviewers.members if plan.reviewers and this.panel else ()
    for member in () if ctx.flow.for_workers else (plan.author, *reviewers):  # a worker has its own agents
        if member.required and (obstacle := ctx.provider(member).obstacle):
            faults.append(f"{member.name}: {obstacle.message}")
    return CheckResult("doctor", not faults, " ".join(faults) or "healthy", broken=bool(faults))


def only_moved(this: Round) -> bool:
    """Whether the checks have run, and one of them has changed a file."""
    return len(this.checked) > 1 and [each.name for each in this.checked if each.broken] == [SAME_TREE]


def _moved(paths: Sequence[str], when: str) -> CheckResult:
    return CheckResult(SAME_TREE, False, f"{one_line(', '.join(paths[:5]))} changed {when}", broken=True)


def _closed(this: Round, more: Sequence[CheckResult]) -> Round:
    checked = (*this.checked, *more)
    failed = [each for each in checked if not each.ok]
    checks = Checks.BROKEN if any(each.broken for each in failed) else Checks.FAILED if failed else Checks.PASSED
    notes = (f"`{each.name}` failed ({one_line((each.detail.splitlines() or [''])[0])})" for each in failed)
    return replace(this, checked=checked, checks=checks, note="; ".join(notes))


def _of_task(task: Task, tree: str) -> CheckResult:
    ok = task.status is Status.COMPLETED
    ending = (task.run.error or task.status.value).removeprefix(f"{task.target_agent} failed: ")
    detail = f"{'exit code 0' if ok else ending}\n{output_tail(task)}".rstrip()
    judged = ok or task.run.failure in (Failure.ERROR, Failure.TIMEOUT)
    return CheckResult(task.prompt, ok, detail, task.run.returncode, task.id, tree, broken=not judged)


def output_tail(task: Task) -> str:
    if not task.output_file:
        return ""
    path, end = task.output_file, journal.load(task.output_file).stdout_bytes or 0
    stdout = run_files.read(path, max(0, end - TAIL_BYTES), min(end, TAIL_BYTES))
    start = max(end + len(run_files.SENTINEL), (run_files.size(path) or 0) - TAIL_BYTES)
    stderr = run_files.read(path, start, TAIL_BYTES)
    texts = (printable(part.decode(errors="replace")).strip() for part in (stdout, stderr))
    return sensitive.masked_output("\n".join(filter(None, texts)))
