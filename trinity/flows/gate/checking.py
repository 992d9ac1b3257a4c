"""A round's checks: the doctor's, the project's commands, any verifier of the caller's, and then the extra runs."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace

from trinity.checks import detect, ignored_imports, memory, rule, sides
from trinity.checks.layout import steers_tests
from trinity.checks.rule import Judgement
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext
from trinity.flows.gate import check_runs, wording
from trinity.flows.gate.check_runs import CommandRuns, MissingRunError, RoundRuns
from trinity.flows.gate.rounds import Check, CheckResult, GatePlan, Round
from trinity.flows.gate.states import Checks
from trinity.flows.gate.workspace import IGNORED, Workspace
from trinity.model import Failure, Status, Task
from trinity.runner import liveness
from trinity.sensitive import is_code
from trinity.text import one_line

VERIFIER = "verifier"
SAME_TREE = "same_tree"
REQUIRE_TEST = "require_test"


def planned(context: Context, verify: Sequence[str], workspace: Workspace, view: str) -> tuple[Check, ...]:
    """The commands that are to judge the work. `view` is a folder that reads as the project did before it."""
    given, folder = verify, os.path.relpath(workspace.cwd, workspace.root)
    if not given and (setting := context.registry.guarded_setting("verify")).given:
        given = setting.texts()
        folder = os.path.relpath(context.registry.config.folder_of("verify"), workspace.source)
    elif not given:
        return _declared(view, folder)
    if not all(text.strip() for text in given):
        raise TrinityError("A check's command cannot be empty.")
    return tuple(Check(text, folder) for text in given)


def _declared(view: str, folder: str) -> tuple[Check, ...]:
    for each in dict.fromkeys((folder, os.curdir)):
        if text := detect.test_command(os.path.join(view, each)):
            return (Check(text, each),)
    return tuple(Check(text, each, part=True) for text, each in detect.parts(view, detect.near_top(view)))


def step(
    ctx: FlowContext, plan: GatePlan, workspace: Workspace, primary_id: str, this: Round
) -> tuple[Workspace, Round, list[Run]]:
    """The next step of a round's checks."""
    assert this.tree
    if not this.checked:
        return workspace, _before_commands(ctx, plan, workspace, this), []
    if this.check_id and not ctx.ended(this.check_id):
        return workspace, this, []
    shared = RoundRuns(ctx, plan, workspace, primary_id, this.tree)
    if this.comparing:
        return (workspace, *_compare(shared, this))
    commands, done = commands_of(plan, this), sum(each.task_id is not None for each in this.checked)
    if this.check_id:
        result = _of_task(shared, commands[done], ctx.task(this.check_id))
        return workspace, replace(this, checked=(*this.checked, result), check_id=None), []
    sound = not any(each.broken for each in this.checked)
    if sound and done < len(commands):
        run = shared.start(commands[done], workspace.root)
        return workspace, replace(this, check_id=run.task.id), [run]
    if sound and plan.has_verifier and all(each.name != VERIFIER or each.task_id for each in this.checked):
        if liveness.is_locked(liveness.caller_lock_file(ctx.flow)):
            return workspace, replace(this, awaits_verifier=True), []
        result = CheckResult(VERIFIER, False, "its program ended before it had answered", broken=True)
        return workspace, verified(this, result), []
    workspace, moved = workspace.after_checks(ctx, this.tree) if done or plan.has_verifier else (workspace, [])
    if moved or not sound:
        return workspace, _ended(this, [_moved(moved, "while the checks ran")] if moved else []), []
    return (workspace, *_compare(replace(shared, workspace=workspace), replace(this, comparing=True)))


def commands_of(plan: GatePlan, this: Round) -> tuple[Check, ...]:
    return plan.commands if this.commands is None else this.commands


def verified(this: Round, result: CheckResult) -> Round:
    return replace(this, checked=(*this.checked, replace(result, tree=this.tree)), awaits_verifier=False)


def only_moved(this: Round) -> bool:
    """Whether the checks have run, and one of them has changed a file."""
    broken = [each.name for each in this.checked if each.broken]
    return len(this.checked) > 1 and broken == [SAME_TREE] and not this.panel


def on_same_tree(ctx: FlowContext, workspace: Workspace, this: Round) -> Round:
    """`this`, or a broken round if the files are no longer those that were checked and reviewed."""
    assert this.tree
    moved = [new.path for _, new in workspace.store(ctx).differences(this.tree, workspace.tree(ctx))]
    return _ended(this, [_moved(moved, "after the agent had finished")]) if moved else this


def _before_commands(ctx: FlowContext, plan: GatePlan, workspace: Workspace, this: Round) -> Round:
    assert this.frozen and this.tree and this.patch_file
    store = workspace.store(ctx)
    if workspace.excluded is not None and workspace.excludes() != workspace.excluded:
        note = "the check itself was changed, in .git/info/exclude"
        result = CheckResult("checks_unchanged", False, note)
        return replace(this, checks=Checks.REWRITTEN, note=note, checked=(result,))
    if hidden := ignored_imports.imported(
        workspace.root, store, this.patch_file, this.tree, set(workspace.known_source)
    ):
        detail = f"git ignores {one_line(', '.join(hidden), 100)}, which the change imports: mend the ignore rule"
        return _ended(this, [CheckResult("source_not_ignored", False, detail)])
    if hidden := [each.path for each in this.frozen.left_out if each.reason == IGNORED and steers_tests(each.path)]:
        detail = f"git ignores {one_line(', '.join(hidden), 100)}, which changes how tests run: mend the ignore rule"
        return _ended(this, [CheckResult("source_not_ignored", False, detail)])
    if all(each.part for each in plan.commands) and not ctx.context.registry.config.setting("verify")[0].given:
        changed = [new.path for _, new in store.differences(workspace.before, this.tree)]
        this = replace(this, commands=_due(plan.commands, workspace, changed))
    return replace(this, checked=(_doctor(ctx, plan),))


def _due(parts: Sequence[Check], workspace: Workspace, changed: Sequence[str]) -> tuple[Check, ...]:
    """The checks of the parts that have changed, and of new ones. Any part may use code outside them."""

    def has_changed(part: Check) -> bool:
        return any(part.folder == os.curdir or path.startswith(f"{part.folder}/") for path in changed)

    folders = tuple(f"{each.folder}/" for each in parts)
    outside = [path for path in changed if not path.startswith(folders)]
    due = [each for each in parts if has_changed(each) or any(map(is_code, outside))]
    declared = _declared(workspace.root, os.path.relpath(workspace.cwd, workspace.root)) if outside else ()
    due += [replace(each, added=True) for each in declared if each not in parts and has_changed(each)]
    return tuple(each for each in due if _is_there(workspace, each))


def _is_there(workspace: Workspace, command: Check) -> bool:
    return not command.part or os.path.isdir(os.path.join(workspace.root, command.folder))


def _doctor(ctx: FlowContext, plan: GatePlan) -> CheckResult:
    """Check only what this flow has used, so that an agent which it never needed cannot block it."""
    inconsistent = ctx.bus.tasks.inconsistent_acceptances(5, ctx.flow.id)
    faults = [f"the evidence on the bus contradicts itself in task {each}" for each in inconsistent]
    # A worker has its own agents.
    if not ctx.flow.for_workers and plan.author.required and (obstacle := ctx.provider(plan.author).obstacle):
        faults.append(f"{plan.author.name}: {obstacle.message}")
    return CheckResult("doctor", not faults, " ".join(faults) or "healthy", broken=bool(faults))


def _of_task(shared: RoundRuns, command: Check, task: Task) -> CheckResult:
    output = check_runs.telling_output(task)
    run = shared.read(command, task, shared.workspace.root, output)
    memory.save(shared.path(task.id), run)
    ending = (task.run.error or task.status.value).removeprefix(f"{task.target_agent} failed: ")
    detail = f"{'exit code 0' if run.ok else ending}\n{output}".rstrip()
    return CheckResult(task.prompt, run.ok, detail, task.run.returncode, task.id, shared.tree, not _judged(task))


def _judged(task: Task) -> bool:
    """Whether the command's end says something about the files that it ran on."""
    return task.status is Status.COMPLETED or task.run.failure in (Failure.ERROR, Failure.TIMEOUT)


def _compare(shared: RoundRuns, this: Round) -> tuple[Round, list[Run]]:
    """Judge the runs so far, or start the one that the rule asks for next."""
    ctx, plan, workspace = shared.ctx, shared.plan, shared.workspace
    commands, ran = commands_of(plan, this), [each.task_id for each in this.checked if each.task_id]
    if not commands:
        return _judged_round(shared, this, Judgement(), []), []
    texts = [
        (
            shared.moved(each.text, workspace.root).replace(workspace.root, os.path.relpath(".", each.folder)),
            each.folder,
        )
        for each in commands
    ]
    kept = shared.path(memory.digest(workspace.before, shared.tree, texts))
    if not (split := memory.load_sides(kept)):
        memory.save(kept, split := sides.split(workspace.store(ctx), workspace.before, shared.tree, texts))
    all_runs = [CommandRuns(shared, command, task_id, split) for command, task_id in zip(commands, ran)]
    known = memory.KnownFailures(shared.ctx.project).names()
    while True:
        try:
            return _judged_round(shared, this, rule.judge(all_runs, split, known, plan.require_test), all_runs), []
        except MissingRunError as missing:
            if not this.check_id:
                run = missing.runs.start(missing.version, missing.only)
                return replace(this, check_id=run.task.id, asked=missing.key), [run]
            task = ctx.task(this.check_id)
            if not _judged(task):
                raise TrinityError(f"task {task.id} was stopped: {task.run.error or task.status.value}") from None
            # Another gate may have made the run that was asked for meanwhile, so that this is a later request.
            if missing.key == this.asked:
                missing.runs.record(missing.version, missing.only, task)
            this = replace(this, check_id=None, asked=None)


def _judged_round(shared: RoundRuns, this: Round, found: Judgement, all_runs: Sequence[CommandRuns]) -> Round:
    gone = [check_runs.name_of(each) for each in shared.plan.commands if not _is_there(shared.workspace, each)]
    found += Judgement(changed=tuple(gone))
    by_task = {runs.task_id: runs for runs in all_runs}
    checked = [_judged_check(each, found, by_task.get(each.task_id or "")) for each in this.checked]
    for runs in all_runs:
        if not (found.blocks or found.bent):
            memory.KnownFailures(shared.ctx.project).remove(runs.now.passed)
        if not (found.blocks or found.flaky):
            shared.baselines.put(runs.now, shared.baseline_key(runs.command, shared.tree))
    notes = [wording.failed(each) for each in checked if not each.ok and not each.task_id]
    if shared.plan.require_test and not (found.fixed or found.blocks):
        notes.append(detail := "no test fails without the change and passes with it, which --require-test demands")
        checked.append(CheckResult(REQUIRE_TEST, False, detail))
    this = replace(this, checked=tuple(checked), tests=found, check_id=None, asked=None, comparing=False)
    if notes or found.blocks:
        failed = (each for each in checked if each.task_id and not each.ok)
        notes = [*map(wording.failed, failed), *wording.blocking(found), *notes]
        return replace(this, checks=Checks.FAILED, note="; ".join(notes))
    return replace(this, checks=Checks.PASSED)


def _judged_check(result: CheckResult, found: Judgement, runs: CommandRuns | None) -> CheckResult:
    """A command's result by its tests, where those say more than its exit code."""
    if runs is None:
        return result
    now, (ending, _, output) = runs.now, result.detail.partition("\n")
    if now.name in found.unfinished:
        return replace(result, ok=False, detail=f"{ending}, but it did not run its tests to the end\n{output}".rstrip())
    open_failures = [name for name in (*found.new, *found.unclear, *found.old) if name in now.failed]
    ending += ", but tests failed" * bool(now.ok and open_failures)
    if now.name in found.new and now.name not in now.failed:
        return replace(result, detail=f"{ending}, and it also fails at a step after the known failures")
    failures = check_runs.failure_text(now, open_failures)
    return replace(result, ok=not open_failures, detail=f"{ending}\n{failures}" if failures else result.detail)


def _moved(paths: Sequence[str], when: str) -> CheckResult:
    return CheckResult(SAME_TREE, False, f"{one_line(', '.join(paths[:5]))} changed {when}", broken=True)


def _ended(this: Round, more: Sequence[CheckResult]) -> Round:
    """The round, after a failure that needs no comparison."""
    checked = (*this.checked, *more)
    checks = Checks.BROKEN if any(each.broken for each in checked) else Checks.FAILED
    note = "; ".join(wording.failed(each) for each in checked if not each.ok)
    return replace(this, checked=checked, checks=checks, note=note)
