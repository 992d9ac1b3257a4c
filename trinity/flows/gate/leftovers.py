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

from trinity import paths
from trinity.errors import StateError, TrinityError
from trinity.flows.durable import engine
from trinity.flows.durable.scene import Scene
from trinity.flows.gate.contest import Contest
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.site import Leftover, Site, config_digest
from trinity.git.run import GitError
from trinity.git.store import ABSENT, Entry, Store
from trinity.text import one_line

_FILES = ("100644", "100755")


def taken_over(scene: Scene, site: Site, prompt: str) -> Site:
    """`site`, just opened, less what the last gate there left."""
    earlier = _unaccepted(scene, site.root)
    if earlier is None:
        return site
    gate, its_store = earlier
    store, frozen = site.store(scene), gate.round.frozen
    # A gate that was written off has not recorded its end, so all that has changed since counts.
    after = frozen.after if frozen else site.before
    try:
        trees = "\n".join({gate.site.before, *([after] if frozen else [])}).encode() + b"\n"
        its_store.git(
            "pack-objects", "--revs", "--local", "-q", os.path.join(store.path, "objects/pack/pack"), stdin=trees
        )
        originals = _originals(store, site, gate, after)
    except GitError:  # its objects are gone, so this is another repository in the same place
        return site
    _check_settings(scene, gate, site.base, [os.path.join(site.root, each.path) for each in originals])
    # What no tree holds cannot be committed, so any new commit adopts it.
    unmoved = site.base == _head_after(gate)
    unshown = {each.path for each in frozen.left_out} if frozen and unmoved else set()
    unshown = {path for path in unshown if os.path.lexists(os.path.join(site.root, path))}
    excludes = unmoved and gate.round.excluded == site.excluded != gate.site.excluded
    if not (originals or unshown or excludes):
        return site
    before = store.amended(site.before, originals)
    edited = {new.path for _, new in store.differences(store.tree_of(site.base), before)}
    same_task = scene.context.bus.tasks.get(gate.primary_id).prompt == prompt
    left = Leftover(gate.primary_id, tuple(each.path for each in originals), None if same_task else site.before)
    return replace(
        site.forgetting(unshown),
        before=before,
        earlier_edits=tuple(path for path in site.earlier_edits if path in edited),
        known_source=gate.site.known_source if unmoved else site.known_source,
        excluded=gate.site.excluded if excludes else site.excluded,
        leftover=left,
    )


def check_worktree(scene: Scene, checkout: str, head: str | None) -> None:
    """Refuse a worktree that would take an agent's unaccepted commit, or its change to the config, as given."""
    earlier = _unaccepted(scene, checkout)
    if earlier is None or not head or head != earlier[0].round.head:
        return
    gate, store = earlier
    _check_settings(scene, gate, head, ())
    before, after = gate.site.before, gate.round.tree or ""
    with suppress(GitError):
        spared = {new.path for _, new in store.differences(store.tree_of(head), after)} | set(gate.site.earlier_edits)
        if committed := [new.path for _, new in store.differences(before, after) if new.path not in spared]:
            raise TrinityError(
                f"HEAD holds a change to {one_line(committed[0])} that the gate of task {gate.primary_id} did not "
                "accept. Undo that commit, add one of your own to keep it, or work in the checkout."
            )


@contextmanager
def as_before(scene: Scene, site: Site) -> Iterator[str]:
    """A folder that reads as the checkout would without what was left in it."""
    if not (site.leftover and site.leftover.paths):
        yield site.root
        return
    store = site.store(scene)
    left, cwd = set(site.leftover.paths), os.path.relpath(site.cwd, site.root)
    # Only the folders above those files are real. All else is a link.
    folders = {""}
    for path in (*left, os.path.join(cwd, "") if cwd != "." else ""):
        while path := os.path.dirname(path):
            folders.add(path)
    with tempfile.TemporaryDirectory(dir=scene.flow.folder) as view:
        kept = left & set(store.paths(site.before))
        if kept:
            env = {"GIT_INDEX_FILE": scene.path("index"), "GIT_WORK_TREE": view}
            store.git("read-tree", site.before, env=env)
            store.git("checkout-index", "-z", "--stdin", stdin=b"\0".join(map(os.fsencode, kept)), env=env)
            os.unlink(env["GIT_INDEX_FILE"])
        for folder in sorted(folders):
            there = os.path.join(site.root, folder)
            if not os.path.isdir(there) or any(f"{folder}/".startswith(f"{path}/") for path in kept):
                continue
            os.makedirs(os.path.join(view, folder), exist_ok=True)
            for path in {os.path.join(folder, name) for name in os.listdir(there)} - left - folders:
                os.symlink(os.path.join(site.root, path), os.path.join(view, path))
        yield view


def _unaccepted(scene: Scene, checkout: str) -> tuple[Gate, Store] | None:
    """Only the last gate counts, since it took over what the one before it had left."""
    bus = scene.context.bus
    flow = bus.flows.last_in(checkout)
    if flow is None or not bus.owns(flow) or not os.path.isdir(store := os.path.join(flow.folder, "store")):
        return None
    with suppress(StateError):
        contest = engine.state_of(flow)
        assert isinstance(contest, Contest)
        (gate,) = contest.gates
        if gate.site.before and not gate.accepted_at and bus.tasks.exists(gate.primary_id):
            return gate, Store(store)
    return None


def _head_after(gate: Gate) -> str | None:
    return gate.round.head or gate.site.base


def _originals(store: Store, site: Site, gate: Gate, after: str) -> list[Entry]:
    """Each file that still holds some of the gate's change, as it would be without that."""
    since = {new.path: new for _, new in store.differences(after, site.before)}
    has_committed = site.base != _head_after(gate)
    uncommitted = set(site.earlier_edits)
    found = []
    for old, new in store.differences(gate.site.before, after):
        now = since.get(new.path, new)
        if has_committed and now.path not in uncommitted:
            continue
        original = old if now in (old, new) else _without(store, now, old, new)
        # Where the user's later edit cannot be told from it, all of it counts. Without commits, that edit adopts it.
        original = original or (old if site.base else now)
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


def _check_settings(scene: Scene, gate: Gate, head: str | None, left: Sequence[str]) -> None:
    """These have been read by now, and have chosen the checks, the reviewers and the threshold."""
    context = scene.context
    named = {os.path.realpath(each) for each in (context.agents, context.routes) if each}
    changed = [path for path in left if path in named or path.lower().endswith(paths.config_file(os.sep))]
    if head == _head_after(gate):
        changed += [path for path, digest in gate.round.configs if config_digest(path) == digest]
    if changed:
        raise TrinityError(
            f"{one_line(changed[0], 300)} says how work is judged, and was changed during task {gate.primary_id}, "
            "whose gate did not accept that. Undo the change, or make a commit to keep it."
        )
