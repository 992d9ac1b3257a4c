"""What a gate's author has cost the user: uncommitted work in the checkout, where it worked or beside its worktree."""

from __future__ import annotations

import os
from collections.abc import Sequence

from trinity import limits
from trinity.changes import kinds, losses, runs
from trinity.changes.disk import Copies
from trinity.flows.context import FlowContext
from trinity.flows.gate.workspace import Workspace
from trinity.git import status


def find(
    ctx: FlowContext, workspace: Workspace, turn_ids: Sequence[str], tree: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The files for whose loss the work is held, and what to tell the user."""
    turns = map(ctx.bus.tasks.peek, dict.fromkeys(turn_ids))
    folders = [os.path.dirname(each.output_file) for each in turns if each.output_file]
    change = runs.change_of([*map(runs.watch_folder, folders)] if workspace.in_worktree else folders, everything=True)
    if change is None:  # without checkpoints, only the gate's own trees can tell
        return workspace.undone(ctx, tree), ()
    # What an earlier gate left unaccepted is not the user's.
    spared = set(workspace.unaccepted.paths) - set(workspace.earlier_edits) if workspace.unaccepted else set()
    change = change._replace(edits=tuple(each for each in change.edits if each.path not in spared))
    with Copies.opened() as copies:
        lost = losses.of(change, copies)
    lost = lost._replace(overwritten=[path for path in lost.overwritten if path in lost.for_good])
    everything = workspace.in_worktree or any(each.shared_with for each in change.edits)
    said = losses.sentences(lost, f"trinity undo {turn_ids[0]}{' --all' if everything else ''}")
    if not workspace.in_worktree:
        return tuple(lost.discarded), tuple(said)
    # The user is meant to go on working there, so this holds nothing up.
    changed = [each.path for each in change.edits if not each.ignored or each.path in lost.discarded]
    return (), (f"In your checkout, {losses.named(changed)} changed while the agent worked.", *said) if changed else ()


def uncommitted(root: str) -> tuple[str, ...]:
    found = status.status(root)
    paths = sorted({*found.tracked, *found.unmerged, *found.untracked})
    return tuple(path for path in paths if not kinds.is_noise(path))[: limits.CHANGES]
