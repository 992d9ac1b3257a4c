"""Going on with a gate that has ended. Whatever has succeeded on the present files is kept."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from trinity.agents.provider import same_agent
from trinity.engine import budgets
from trinity.engine import follow_up as later_turns
from trinity.engine.launch import check_prompt
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext, FollowUp
from trinity.flows.gate import prompts, turns
from trinity.flows.gate.gate import Gate, Move, first_round
from trinity.flows.gate.rounds import Round
from trinity.flows.gate.states import Checks, Review, Work
from trinity.flows.panel import reports
from trinity.flows.panel.excerpt import excerpt
from trinity.model import FlowResult, Status
from trinity.review.synthesis import PanelVerdict
from trinity.runner import takeover

_MEND = "Your work was not accepted. Mend what is open, and leave the checks themselves alone."
_NO_CHANGE = "Your last turn changed no file, and the task asks for a change. Make it."


def was_interrupted(gate: Gate) -> bool:
    """Whether it ended without a verdict on the work."""
    this = gate.round
    unjudged = this.work is Work.FAILED or this.checks is Checks.BROKEN or this.review is Review.INCONCLUSIVE
    return unjudged or this.row.result is FlowResult.PENDING


def continued(ctx: FlowContext, gate: Gate, follow_up: FollowUp) -> Move:
    _check(ctx, gate, follow_up)
    gate = _with_users_edits(ctx, _reopened(ctx, gate, follow_up))
    this, message = gate.round, follow_up.message
    if this.work is not Work.DONE:
        if this.work is Work.FAILED and not message and ctx.task(this.task_id).status is Status.COMPLETED:
            return gate.with_round(work=Work.PENDING, note=""), ()
        return _with_turn(ctx, gate, follow_up, resumes=True)
    if message:  # the turn that it asks for uses up no fix round
        gate = replace(gate, plan=replace(gate.plan, fix_rounds=gate.plan.fix_rounds + 1))
        return _with_turn(ctx, gate, follow_up)
    return _without_message(ctx, gate, follow_up)


def _without_message(ctx: FlowContext, gate: Gate, follow_up: FollowUp) -> Move:
    """After a turn that ended well. The author gets another only if what was found against its work still stands."""
    this, now = gate.round, gate.workspace.freeze(ctx)
    is_untouched = now.after == this.tree
    if this.checks is Checks.BROKEN and is_untouched and not this.panel:
        sound = tuple(takewhile(lambda each: not each.broken, this.checked))
        # A check may have passed just before the stop, and not have been read yet.
        last = None if this.comparing or sound != this.checked else this.check_id
        passed = last if last and ctx.task(last).status is Status.COMPLETED else None
        gate = gate.with_round(checks=Checks.PENDING, checked=sound, check_id=passed, asked=None, comparing=False)
        return gate.with_round(note=""), ()
    if this.checks is Checks.BROKEN and this.review is Review.PASS and not any(each.broken for each in this.checked):
        # It was stopped in its last look at the files. The checks had passed, or no review would have begun.
        return _judged_anew(gate.with_round(checks=Checks.PASSED)), ()
    if was_interrupted(gate):
        if gate.plan.no_reviewer:
            raise TrinityError(f"Task {gate.primary_id} has no reviewer. Set one up, and judge it with `trinity gate`.")
        return _judged_anew(gate), ()
    may_mend = gate.plan.author.required and follow_up.fix_rounds != 0
    if may_mend:
        gate = replace(gate, plan=replace(gate.plan, fix_rounds=max(gate.plan.fix_rounds, gate.fixes + 1)))
    if this.review is Review.FIX:
        stands = this.is_of(gate.workspace.store(ctx), now) and not _passes_by_dismissal(this)
    else:  # with nobody to mend it, a failed check is run again, since what it needs may be there now
        stands = is_untouched and (may_mend or this.checks is Checks.HELD)
    if not stands:
        return _judged_anew(gate), ()
    if this.checks is Checks.HELD and not (follow_up.agent or follow_up.fix_rounds):
        raise TrinityError(
            f"Task {gate.primary_id} is held for you. Accept it with `trinity accept {gate.primary_id} --why TEXT`, "
            "or give `continue` a message that says what to change."
        )
    if follow_up.fix_rounds == 0:
        raise TrinityError(f"Nothing has changed since task {gate.primary_id} was judged, and no fix round is allowed.")
    return _with_turn(ctx, gate, follow_up)


def _check(ctx: FlowContext, gate: Gate, follow_up: FollowUp) -> None:
    name, plan, this = gate.primary_id, gate.plan, gate.round
    if gate.accepted_at and not follow_up.message:
        raise TrinityError(f"Task {name} is accepted, so nothing is left to run. Give a message to ask for more.")
    if plan.has_verifier:
        raise TrinityError(f"Task {name} is checked by a function of the program that began it. Run that again.")
    if not os.path.isdir(gate.workspace.root):
        raise TrinityError(f"The folder of task {name}, {gate.workspace.root}, is gone, so its work cannot go on.")
    if not os.path.isdir(gate.workspace.store(ctx).path):
        raise TrinityError(f"What the gate of task {name} had recorded is gone. `trinity gate` judges the files anew.")
    if this.work is Work.UNCHANGED and this.question is not None and not (follow_up.message or follow_up.agent):
        raise TrinityError(later_turns.unanswered(name, this.question))
    if plan.reviewers:
        budgets.check(follow_up.terms, map(ctx.provider, plan.reviewers.members))


def _reopened(ctx: FlowContext, gate: Gate, follow_up: FollowUp) -> Gate:
    """The gate on the caller's new terms. One that was ended from its row alone has not yet taken its last step."""
    gate = gate.stopped(ctx, ctx.flow.stopped or "it was stopped")
    plan = gate.plan
    if follow_up.agent and follow_up.changes_agent(plan.author.name):
        gate = replace(gate, takeovers=(*gate.takeovers, f"{follow_up.agent.name} went on from {plan.author.name}"))
    fix_rounds = plan.fix_rounds if follow_up.fix_rounds is None else gate.fixes + follow_up.fix_rounds
    plan = replace(turns.on_terms(plan, follow_up.terms, follow_up.agent), fix_rounds=fix_rounds)
    return replace(gate, plan=plan, ended=False, accepted_at=None, decision=None)


def _with_users_edits(ctx: FlowContext, gate: Gate) -> Gate:
    """What has changed in the checkout since the gate ended is the user's, except in the files of the change."""
    workspace, tree = gate.workspace, gate.round.tree
    if workspace.in_worktree or not tree:
        return gate
    store = workspace.store(ctx)
    in_change = {new.path for _, new in store.differences(workspace.before, tree)}
    since = [new for _, new in store.differences(tree, workspace.freeze(ctx).after) if new.path not in in_change]
    head = workspace.head()
    base = workspace.base if head == gate.round.head else head
    before = store.amended(workspace.before, since)
    uncommitted = {new.path for _, new in store.differences(store.tree_of(base), before)} if base else set()
    edits = tuple(sorted(uncommitted & {*workspace.earlier_edits, *(each.path for each in since)}))
    return replace(gate, workspace=replace(workspace, base=base, before=before, earlier_edits=edits))


def _judged_anew(gate: Gate) -> Gate:
    """A round for the same turn. It takes over the checks and the reviews that still apply."""
    return replace(gate, rounds=(*gate.rounds, first_round(gate.round.task_id, gate.plan)))


def _passes_by_dismissal(this: Round) -> bool:
    with suppress(TrinityError, OSError):  # its folder may be gone
        return bool(this.panel and reports.judge_again(this.panel.directory).verdict is PanelVerdict.ALL_PASS)
    return False


def _with_turn(ctx: FlowContext, gate: Gate, follow_up: FollowUp, resumes: bool = False) -> Move:
    plan, workspace = gate.plan, gate.workspace
    if not plan.author.required:
        raise TrinityError(
            f"No agent wrote the change of task {gate.primary_id}. Mend it and continue, or name one with --agent."
        )
    if not ctx.flow.for_workers and (obstacle := ctx.provider(plan.author).obstacle):
        raise TrinityError(f"{plan.author.name} is not usable: {obstacle.message} --agent names who is to go on.")
    turn = turns.next_turn(ctx, plan, gate.rounds, check_prompt(_prompt(ctx, gate, follow_up.message)))
    this = replace(first_round(turn.id, plan), resumes=resumes, message=follow_up.message)
    gate = replace(gate, rounds=(*gate.rounds, this))
    if workspace.before:
        return gate, [gate.author_run(ctx, turn)]
    held = gate.author_run(ctx, turn._replace(step=turn.step._replace(held=True)))
    if gate.setup_id and ctx.task(gate.setup_id).status is Status.COMPLETED:
        return gate, [held]
    setup = ctx.command(plan.setup or "", workspace.root, gate.primary_id, plan.check_seconds, workspace.environment())
    return replace(gate, setup_id=setup.task.id), [held, setup]


def _prompt(ctx: FlowContext, gate: Gate, message: str | None) -> str:
    this, task = gate.round, turns.asked(ctx, gate.rounds).prompt
    ran = [turn for each in gate.rounds if (turn := ctx.task(each.task_id)).times.started_at]
    judged = this if this.work is Work.DONE else gate.last_judged
    still_open = prompts.to_mend(judged) if judged and _found_faults(judged) else ""
    if not (ran or judged):
        return takeover.with_messages(task, [message] if message else [])
    if ran and same_agent(ran[-1].target_agent, gate.plan.author.name):
        lead = message or {Work.FAILED: takeover.GO_ON, Work.UNCHANGED: _NO_CHANGE}.get(this.work, _MEND)
        return takeover.reminder(lead, task) + (f"\n\n## Open\n\n{still_open}" if still_open else "")
    if this.work is not Work.DONE and ran:
        still_open = f"{takeover.how_it_ended(ran[-1])}\n\n{still_open}".rstrip()
    workspace = gate.workspace
    diff = excerpt(workspace.store(ctx), workspace.freeze(ctx), takeover.MOST_DIFF_BYTES).diff
    return takeover.prompt(task, still_open, diff, message)


def _found_faults(this: Round) -> bool:
    return this.row.fixable or this.checks is Checks.HELD
