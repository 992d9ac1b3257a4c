"""What earlier gates left in a checkout without accepting it.

That is not the user's work. The next gate there starts from the files as they were without it, so it is reviewed
with the new change, and does not choose the checks. It stays in the checkout; the user adopts it by a commit.

A change that a gate was given is the user's, accepted or not. Only what its fix rounds added counts here.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from trinity.config import paths
from trinity.engine.context import Context
from trinity.errors import StateError, TrinityError
from trinity.flows import stored
from trinity.flows.context import FlowContext
from trinity.flows.gate import given
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.workspace import Unaccepted, Workspace, config_digest
from trinity.git import repository
from trinity.git.run import GitError, listing
from trinity.git.store import ABSENT, Entry, Store
from trinity.model import Flow, FlowKind
from trinity.text import one_line

MOST_GATES = 20  # how far to look back, both in the checkout and among folders that are gone
_FILES = ("100644", "100755")


class _Earlier(NamedTuple):
    """A gate that did not accept its work."""

    flow_id: str
    gate: Gate
    store: Store
    is_last: bool
    taken_over: frozenset[str]  # the files that a later gate has judged as part of its own change

    @property
    def head(self) -> str | None:
        """The commit that it left checked out."""
        return self.gate.round.head or self.gate.workspace.base


def taken_over(ctx: FlowContext, workspace: Workspace, prompt: str) -> Workspace:
    """`workspace`, just opened, less what earlier gates left there."""
    tree: str | None = workspace.before
    found = []
    for earlier in _earlier_gates(ctx, workspace.root):
        workspace, left = _without_gate(workspace.store(ctx), workspace, earlier)
        _check_settings(ctx, workspace, earlier, left or ())
        if left is not None:
            found.append((earlier.gate.primary_id, left))
            tree = None if ctx.bus.tasks.get(earlier.gate.primary_id).prompt == prompt else tree
    files = tuple(dict.fromkeys(path for _, left in found for path in left))
    return replace(workspace, unaccepted=Unaccepted(found[0][0], files, tree)) if found else workspace


def still_in(context: Context, checkout: str) -> Iterator[str]:
    """The id of each flow whose unaccepted work the next gate in `checkout` would find."""
    ctx = FlowContext.new(context, FlowKind.GATE)
    if not (earlier_gates := list(_earlier_gates(ctx, checkout))):
        return
    root = repository.top(checkout)
    with Store.temporary(root) as store:
        ctx = replace(ctx, flow=ctx.flow._replace(folder=os.path.dirname(store.path)))
        workspace = Workspace(checkout, checkout, repository.head(root) if root else None).opened(ctx)
        for earlier in earlier_gates:
            workspace, left = _without_gate(store, workspace, earlier)
            if left is not None or _changed_configs(workspace, earlier):
                yield earlier.flow_id


def check_head(ctx: FlowContext, checkout: str, head: str | None, judged: bool = False) -> None:
    """Refuse to build on an agent's unaccepted change to the config or, unless it is to be `judged`, its commit."""
    for earlier in _earlier_gates(ctx, checkout) if head else ():
        gate, store = earlier.gate, earlier.store
        if head != gate.round.head:
            continue
        _check_settings(ctx, Workspace(checkout, checkout, head), earlier, ())
        if judged:
            continue
        before, after = gate.workspace.before, gate.round.tree or ""
        with suppress(GitError):
            spared = {*_changed(store, store.tree_of(head), after), *gate.workspace.earlier_edits, *earlier.taken_over}
            if committed := [path for path in _changed(store, before, after) if path not in spared]:
                raise TrinityError(
                    f"HEAD holds a change to {one_line(committed[0])} that the gate of task {gate.primary_id} did not "
                    "accept. Undo that commit, add one of your own to keep it, or have it judged with `gate --base`."
                )


@contextmanager
def as_before(ctx: FlowContext, workspace: Workspace, changed: Collection[str] = ()) -> Iterator[str]:
    """A folder that reads as the checkout would without what was left in it, and what has been `changed` there."""
    left = {*changed, *(workspace.unaccepted.paths if workspace.unaccepted else ())}
    if not left:
        yield workspace.root
        return
    store, cwd = workspace.store(ctx), os.path.relpath(workspace.cwd, workspace.root)
    # Only the folders above those files are real. All else is a link.
    folders = {""}
    for path in (*left, os.path.join(cwd, "") if cwd != "." else ""):
        while path := os.path.dirname(path):
            folders.add(path)
    with tempfile.TemporaryDirectory(dir=ctx.flow.folder) as view:
        entries = store.entries(workspace.before, left)
        kept = {each.path for each in entries}
        if kept:
            env = {"GIT_INDEX_FILE": ctx.path("index"), "GIT_WORK_TREE": view}
            rows = listing(f"{each.mode} {each.blob}\t{each.path}" for each in entries)
            store.git("update-index", "-z", "--index-info", stdin=rows, env=env)
            store.git("checkout-index", "--all", env=env)
            os.unlink(env["GIT_INDEX_FILE"])
        for folder in sorted(folders):
            there = os.path.join(workspace.root, folder)
            if not os.path.isdir(there) or not kept.isdisjoint(accumulate(folder.split("/"), os.path.join)):
                continue
            os.makedirs(os.path.join(view, folder), exist_ok=True)
            for path in {os.path.join(folder, name) for name in os.listdir(there)} - left - folders:
                os.symlink(os.path.join(workspace.root, path), os.path.join(view, path))
        yield view


def _earlier_gates(ctx: FlowContext, checkout: str) -> Iterator[_Earlier]:
    """The recent gates in `checkout` that did not accept their work, newest first."""
    taken_over, position = frozenset[str](), -1
    for flow, gate in _recent_gates(ctx, checkout):
        store, workspace = Store(os.path.join(flow.folder, "store")), gate.workspace
        is_known = ctx.bus.tasks.exists(gate.primary_id)
        is_given = is_known and given.is_given(ctx.bus, gate)
        if is_given and not (gate.accepted_at or gate.fixes):
            continue  # it left the checkout as it found it
        position += 1
        if not (workspace.before and os.path.isdir(store.path) and is_known):
            continue
        if flow.checkout != checkout:
            store.borrow_from(checkout)
        if not gate.accepted_at and (position == 0 or gate.round.tree):
            own = replace(workspace, before=given.before_agents(ctx.bus, gate))
            yield _Earlier(flow.id, replace(gate, workspace=own), store, position == 0, taken_over)
        if is_given and gate.accepted_at and gate.round.tree:
            with suppress(GitError):
                taken_over |= set(_changed(store, workspace.before, gate.round.tree))
        if workspace.unaccepted and gate.round.tree:
            with suppress(GitError):
                taken_over |= set(workspace.unaccepted.paths) & set(_changed(store, workspace.before, gate.round.tree))


def _recent_gates(ctx: FlowContext, checkout: str) -> Iterator[tuple[Flow, Gate]]:
    """A gate whose repository is gone counts if it began from a commit of this one, which has then been moved."""
    rows = ctx.bus.flows.checkouts()
    gone = {folder for _, folder in rows if not os.path.lexists(os.path.join(folder, ".git"))}
    here = [row for row in rows if row[1] == checkout][:MOST_GATES]
    recent = {*here, *[row for row in rows if row[1] in gone][:MOST_GATES]}
    for flow_id, folder in filter(recent.__contains__, rows):
        flow = ctx.bus.flows.get(flow_id)
        with suppress(StateError, GitError):
            if ctx.bus.owns(flow) and isinstance(state := stored.state_of(flow), Candidates):
                base = state.gates[0].workspace.base
                if folder == checkout or (base and repository.top(checkout) and repository.find(checkout, base)):
                    yield flow, state.gates[0]


def _changed(store: Store, before: str, after: str) -> list[str]:
    return [new.path for _, new in store.differences(before, after)]


def _without_gate(store: Store, workspace: Workspace, earlier: _Earlier) -> tuple[Workspace, list[str] | None]:
    """`workspace` less what one gate left, and the files in which that lay. Those are None if it left nothing."""
    gate, then = earlier.gate, earlier.gate.workspace
    try:
        store.copy_from(earlier.store, filter(None, (then.before, gate.round.tree)))
        originals = _originals(store, workspace, earlier)
    except GitError:  # its objects are gone, so this is another repository in the same place
        return workspace, None
    # What no tree holds cannot be committed, so any new commit adopts it.
    unmoved = earlier.is_last and workspace.base == earlier.head
    left_out = gate.round.frozen.left_out if gate.round.frozen and unmoved else ()
    unshown = {each.path for each in left_out if os.path.lexists(os.path.join(workspace.root, each.path))}
    excludes = unmoved and gate.round.excluded == workspace.excluded != then.excluded
    if not (originals or unshown or excludes):
        return workspace, None
    # The files that the gate's agent stopped git from ignoring stay private, and count as edited from the same time.
    added = [old for old, _ in store.differences(then.before, workspace.before) if old.mode == ABSENT]
    uncommitted = set(workspace.earlier_edits)
    private = then.once_ignored({each.path for each in added if unmoved or each.path in uncommitted} | unshown)
    before = store.amended(workspace.before, [*originals, *(each for each in added if each.path in private)])
    edited = set(_changed(store, store.tree_of(workspace.base), before))
    workspace = workspace.forgetting(unshown)
    return replace(
        workspace,
        before=before,
        earlier_edits=tuple(path for path in workspace.earlier_edits if path in edited),
        ignored=tuple(sorted({*workspace.ignored, *private.values()})),
        opened_ns=min(then.opened_ns, workspace.opened_ns) if private else workspace.opened_ns,
        known_source=then.known_source if unmoved else workspace.known_source,
        excluded=then.excluded if excludes else workspace.excluded,
    ), [each.path for each in originals if each.path not in private]


def _originals(store: Store, workspace: Workspace, earlier: _Earlier) -> list[Entry]:
    """Each file that still holds some of the gate's change, as it would be without that."""
    # A gate that was lost has not recorded its end, so all that has changed since counts.
    after = earlier.gate.round.tree or workspace.before
    since = {new.path: new for _, new in store.differences(after, workspace.before)}
    has_committed = workspace.base != earlier.head
    head = store.tree_of(workspace.base) if has_committed else after
    committed = {new.path: new for _, new in store.differences(after, head)}
    uncommitted, found = set(workspace.earlier_edits), []
    for old, new in store.differences(earlier.gate.workspace.before, after):
        now, in_head = since.get(new.path, new), committed.get(new.path, new)
        if new.path in earlier.taken_over or (has_committed and new.path not in uncommitted):
            continue
        if has_committed and _without(store, in_head, old, new) not in (None, in_head):
            continue  # the user has committed this change, and edited the file again
        original = _without(store, now, old, new)
        # If a later edit overlaps the last gate's, all of it counts. Without commits, that edit adopts it.
        original = original or (old if workspace.base and earlier.is_last else now)
        if original != now:
            found.append(original)
    return found


def _without(store: Store, now: Entry, old: Entry, new: Entry) -> Entry | None:
    """The file `now`, less the change from `old` to `new`. None if a later edit overlaps that change."""
    if now in (old, new):
        return old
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


def _changed_configs(workspace: Workspace, earlier: _Earlier) -> list[str]:
    """The config files that are still as the gate's agent changed them. Git may ignore them, so no tree tells."""
    then = earlier.gate.workspace.root
    configs = earlier.gate.round.configs if workspace.base == earlier.head else ()
    moved = ((os.path.join(workspace.root, os.path.relpath(path, then)), digest) for path, digest in configs)
    return [path for path, digest in moved if config_digest(path) == digest]


def _check_settings(ctx: FlowContext, workspace: Workspace, earlier: _Earlier, left: Sequence[str]) -> None:
    """Refuse to go on from unaccepted settings: they have already chosen the checks, reviewers and threshold."""
    gate, named = earlier.gate, {os.path.realpath(each) for each in (ctx.context.agents, ctx.context.routes) if each}
    files = (os.path.join(workspace.root, path) for path in left)
    changed = [path for path in files if path in named or path.lower().endswith(paths.config_file(os.sep))]
    changed += _changed_configs(workspace, earlier)
    if changed:
        raise TrinityError(
            f"{one_line(changed[0], 300)} says how work is judged, and was changed during task {gate.primary_id}, "
            "whose gate did not accept that. Undo the change, or make a commit to keep it."
        )
