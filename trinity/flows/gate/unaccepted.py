"""What an earlier gate left in a checkout without accepting it.

That is not the user's work. The next gate there starts from the files as they were without it, so it is reviewed
with the new change, and does not choose the checks. It stays in the checkout; the user adopts it by a commit.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from trinity.config import paths
from trinity.errors import StateError, TrinityError
from trinity.flows import stored
from trinity.flows.context import FlowContext
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.workspace import Unaccepted, Workspace, config_digest
from trinity.git.run import GitError
from trinity.git.store import ABSENT, Entry, Store
from trinity.text import one_line

_FILES = ("100644", "100755")


def taken_over(ctx: FlowContext, workspace: Workspace, prompt: str) -> Workspace:
    """`site`, just opened, less what the last gate there left."""
    earlier = _unaccepted(ctx, workspace.root)
    if earlier is None:
        return workspace
    gate, its_store = earlier
    store, frozen = workspace.store(ctx), gate.round.frozen
    # A gate that was written off has not recorded its end, so all that has changed since counts.
    after = frozen.after if frozen else workspace.before
    try:
        trees = "\n".join({gate.workspace.before, *([after] if frozen else [])}).encode() + b"\n"
        its_store.git(
            "pack-objects", "--revs", "--local", "-q", os.path.join(store.path, "objects/pack/pack"), stdin=trees
        )
        originals = _originals(store, workspace, gate, after)
    except GitError:  # its objects are gone, so this is another repository in the same place
        return workspace
    _check_settings(ctx, gate, workspace.base, [os.path.join(workspace.root, each.path) for each in originals])
    # What no tree holds cannot be committed, so any new commit adopts it.
    unmoved = workspace.base == _head_after(gate)
    unshown = {each.path for each in frozen.left_out} if frozen and unmoved else set()
    unshown = {path for path in unshown if os.path.lexists(os.path.join(workspace.root, path))}
    excludes = unmoved and gate.round.excluded == workspace.excluded != gate.workspace.excluded
    if not (originals or unshown or excludes):
        return workspace
    before = store.amended(workspace.before, originals)
    edited = {new.path for _, new in store.differences(store.tree_of(workspace.base), before)}
    same_task = ctx.bus.tasks.get(gate.primary_id).prompt == prompt
    left = Unaccepted(gate.primary_id, tuple(each.path for each in originals), None if same_task else workspace.before)
    return replace(
        workspace.forgetting(unshown),
        before=before,
        earlier_edits=tuple(path for path in workspace.earlier_edits if path in edited),
        known_source=gate.workspace.known_source if unmoved else workspace.known_source,
        excluded=gate.workspace.excluded if excludes else workspace.excluded,
        unaccepted=left,
    )


def check_worktree(ctx: FlowContext, checkout: str, head: str | None) -> None:
    """Refuse a worktree that would take an agent's unaccepted commit, or its change to the config, as given."""
    earlier = _unaccepted(ctx, checkout)
    if earlier is None or not head or head != earlier[0].round.head:
        return
    gate, store = earlier
    _check_settings(ctx, gate, head, ())
    before, after = gate.workspace.before, gate.round.tree or ""
    with suppress(GitError):
        spared = {new.path for _, new in store.differences(store.tree_of(head), after)} | set(
            gate.workspace.earlier_edits
        )
        if committed := [new.path for _, new in store.differences(before, after) if new.path not in spared]:
            raise TrinityError(
                f"HEAD holds a change to {one_line(committed[0])} that the gate of task {gate.primary_id} did not "
                "accept. Undo that commit, add one of your own to keep it, or work in the checkout."
            )


@contextmanager
def as_before(ctx: FlowContext, workspace: Workspace) -> Iterator[str]:
    """A folder that reads as the checkout would without what was left in it."""
    if not (workspace.unaccepted and workspace.unaccepted.paths):
        yield workspace.root
        return
    store = workspace.store(ctx)
    left, cwd = set(workspace.unaccepted.paths), os.path.relpath(workspace.cwd, workspace.root)
    # Only the folders above those files are real. All else is a link.
    folders = {""}
    for path in (*left, os.path.join(cwd, "") if cwd != "." else ""):
        while path := os.path.dirname(path):
            folders.add(path)
    with tempfile.TemporaryDirectory(dir=ctx.flow.folder) as view:
        kept = left & set(store.paths(workspace.before))
        if kept:
            env = {"GIT_INDEX_FILE": ctx.path("index"), "GIT_WORK_TREE": view}
            store.git("read-tree", workspace.before, env=env)
            store.git("checkout-index", "-z", "--stdin", stdin=b"\0".join(map(os.fsencode, kept)), env=env)
            os.unlink(env["GIT_INDEX_FILE"])
        for folder in sorted(folders):
            there = os.path.join(workspace.root, folder)
            if not os.path.isdir(there) or any(f"{folder}/".startswith(f"{path}/") for path in kept):
                continue
            os.makedirs(os.path.join(view, folder), exist_ok=True)
            for path in {os.path.join(folder, name) for name in os.listdir(there)} - left - folders:
                os.symlink(os.path.join(workspace.root, path), os.path.join(view, path))
        yield view


def _unaccepted(ctx: FlowContext, checkout: str) -> tuple[Gate, Store] | None:
    """Only the last gate counts, since it took over what the one before it had left."""
    bus = ctx.bus
    flow = bus.flows.last_in(checkout)
    if flow is None or not bus.owns(flow) or not os.path.isdir(store := os.path.join(flow.folder, "store")):
        return None
    with suppress(StateError):
        candidates = stored.state_of(flow)
        assert isinstance(candidates, Candidates)
        (gate,) = candidates.gates
        if gate.workspace.before and not gate.accepted_at and bus.tasks.exists(gate.primary_id):
            return gate, Store(store)
    return None


def _head_after(gate: Gate) -> str | None:
    return gate.round.head or gate.workspace.base


def _originals(store: Store, workspace: Workspace, gate: Gate, after: str) -> list[Entry]:
    """Each file that still holds some of the gate's change, as it would be without that."""
    since = {new.path: new for _, new in store.differences(after, workspace.before)}
    has_committed = workspace.base != _head_after(gate)
    uncommitted = set(workspace.earlier_edits)
    found = []
    for old, new in store.differences(gate.workspace.before, after):
        now = since.get(new.path, new)
        if has_committed and now.path not in uncommitted:
            continue
        original = old if now in (old, new) else _without(store, now, old, new)
        # Where the user's later edit cannot be told from it, all of it counts. Without commits, that edit adopts it.
        original = original or (old if workspace.base else now)
        if original != now:
            found.append(original)
    return found


def _without(store: Store, now: Entry, old: Entry, new: Entry) -> Entry | None:
    """A file that the user has edited since, less the change from `old` to `new`. None if the two overlap."""
    if now.mode == ABSENT:
        return now
    if not all(each.mode in _FILES for each in (now, old, new)):
        return None
    with tempfile.TemporaryDirectory(dir=store.path) as folder, suppress(GitError):
        names = [os.path.join(folder, name) for name in ("now", "new", "old")]
        for name, entry in zip(names, (now, new, old)):
            with open(name, "wb") as file:
                store.git("cat-file", "blob", entry.blob, into=file)
        return now._replace(blob=store.write(store.git("merge-file", "-p", *names)))
    return None


def _check_settings(ctx: FlowContext, gate: Gate, head: str | None, left: Sequence[str]) -> None:
    """These have been read by now, and have chosen the checks, the reviewers and the threshold."""
    context = ctx.context
    named = {os.path.realpath(each) for each in (context.agents, context.routes) if each}
    changed = [path for path in left if path in named or path.lower().endswith(paths.config_file(os.sep))]
    if head == _head_after(gate):
        changed += [path for path, digest in gate.round.configs if config_digest(path) == digest]
    if changed:
        raise TrinityError(
            f"{one_line(changed[0], 300)} says how work is judged, and was changed during task {gate.primary_id}, "
            "whose gate did not accept that. Undo the change, or make a commit to keep it."
        )
