"""What the reviews of one branch know of the earlier ones: read when a review begins, and added to when it ends."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from trinity import files, limits
from trinity.changes.freeze import FrozenChange, Selection
from trinity.config import project
from trinity.errors import TrinityError
from trinity.flows.panel import records
from trinity.flows.panel.directory import ReviewSubject
from trinity.flows.panel.excerpt import MASKED, excerpt
from trinity.flows.panel.records import Branch, BranchMemory, FindingEnd, LastReview, Raiser, Record, ReviewMemory
from trinity.git.run import GitError, git, line
from trinity.git.store import Difference, Store
from trinity.model import now
from trinity.review import earlier, prompt
from trinity.review.anchors import Anchor, FileVersion, digest
from trinity.review.earlier import Earlier, Recalled
from trinity.review.findings import Citation, CitationState, FindingState, MergedFinding
from trinity.review.metadata import Metadata
from trinity.review.synthesis import PanelVerdict, Synthesis
from trinity.text import one_line

MOST_PASSED_OVER = 5
MOST_ENDED = 500
MOST_FILES = 200
SINCE_BYTES = 50_000
PACK_BYTES = 16 * limits.MB
PACK_SECONDS = 30 * 24 * 3600
# No branch has a space in its name.
_NO_BRANCH, _PULL_REQUEST = "no branch in ", "pull request "
_ALSO_OUTSIDE = " (it was also edited outside this change, so no diff of it follows)"
_PACK = ("pack-objects", "--revs", "--local", "--quiet", "--missing=allow-any", "--stdout")


class Given(NamedTuple):
    """A change that existed before the gate that judges it in a worktree."""

    branch: str  # as `branch_of` names it
    edited: bool  # by a fix round, so that it is no longer what the branch has


def branch_of(checkout: str, selection: Selection) -> Branch:
    found = project.find(checkout)
    if selection.pr:
        return Branch(found.identity, f"{_PULL_REQUEST}{selection.pr}")
    name = ""
    if selection.head:
        with suppress(GitError):
            ref = line(
                git(checkout, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", selection.head)
            )
            name = ref.split("/", 2)[2] if ref.startswith(("refs/heads/", "refs/remotes/")) else ""
    if not name and found.git_dir:
        name = line(git(checkout, "branch", "--show-current"))
    return Branch(found.identity, name or f"{_NO_BRANCH}{found.top}")


def is_pull_request(branch: Branch) -> bool:
    return branch.name.startswith(_PULL_REQUEST)


def forget_gone(before: float, dry_run: bool) -> int:
    """Delete the memory of branches and repositories that are gone, if it is older than `before`. Returns its bytes."""
    freed = 0
    for path in records.stored():
        with suppress(TrinityError, OSError):  # there is no telling, so it stays
            if os.path.getmtime(path) < before and (memory := records.read(path)) and is_gone(memory.branch):
                for each in filter(os.path.isfile, (memory.branch.pack, path)):
                    freed += os.path.getsize(each)
                    if not dry_run:
                        files.delete(each)
    return freed


def is_gone(branch: Branch) -> bool:
    if not os.path.exists(branch.project):
        return True
    if branch.name.startswith(_NO_BRANCH):
        return not os.path.isdir(branch.name.removeprefix(_NO_BRANCH))
    if is_pull_request(branch):
        return False
    folder = os.path.dirname(branch.project) if os.path.basename(branch.project) == ".git" else branch.project
    refs = {f"refs/{kind}/{branch.name}" for kind in ("heads", "remotes")}
    if refs.intersection(os.fsdecode(git(folder, "for-each-ref", "--format=%(refname)", *refs)).split("\n")):
        return False
    return line(git(folder, "branch", "--show-current")) != branch.name  # it may have no commit yet


def recall(
    store: Store | None,
    subject: ReviewSubject,
    folder: str,
    checkout: str | None = None,
    disputes: Mapping[str, str] | None = None,
    given: Given | None = None,
) -> list[str]:
    """Keep in the review's `folder` what is known of its branch, and return the sections of the prompt that tell it.

    `checkout` is the user's, if the subject is in a gate's worktree. `disputes` has the author's reasons, by id.
    """
    frozen, disputes = subject.frozen, disputes or {}
    if not (store and frozen):
        return []
    root, selection = checkout or subject.root, subject.selection
    memory = records.load(Branch(project.find(root).identity, given.branch) if given else branch_of(root, selection))
    worktree = subject.root if checkout and (not given or given.edited) else None
    owners = {worktree, None} if given else {worktree}
    # A review of commits, or of the index, lacks code that is still in the working tree.
    partial = not (worktree or is_pull_request(memory.branch)) if given else selection.mode in ("staged", "base-head")
    live = [each for each in memory.records.values() if not each.ending or each.finding.id in disputes]
    last = memory.last if live else None
    moves = _moves(store, memory.branch, last, frozen.after) if last else None
    renamed = {old.path: new.path for old, new in moves or () if old.path != new.path}
    cited = {renamed.get(path, path) for each in live for path in each.files if each.anchors}
    tree = _versions(store, frozen.after, cited)
    met, covered, codes = [], _covered(subject, cited), {}
    for record in reversed(live):
        anchors = [_renamed(each, renamed) for each in record.anchors]
        moved = [tree[each.place.path].find(each) for each in anchors]
        changed = None in moved
        if record.finding.id in disputes or _bears_on(record, changed, subject, owners, root if partial else None):
            holds = not changed and record.version == _version(store, frozen.after, anchors, record.files)
            found = list(filter(None, moved)) if holds else []
            finding = _at(record, found) if holds else replace(record.finding, dismissal=None)
            beside = tuple(place for each in found for place in tree[each.place.path].newly_beside(each))
            in_view = not anchors or any(each.place.path in covered for each in anchors)
            met.append(Earlier(finding, changed, in_view, disputes.get(finding.id), beside))
            codes.update({finding.id: record.code} if holds else {})
    dismissals = {each.finding.id: each.finding.dismissal for each in met if each.finding.dismissal}
    recalled = Recalled(tuple(met), dismissals, frozenset(memory.records))
    seen = {each.finding.id: memory.records[each.finding.id].code for each in met}
    review = ReviewMemory(memory.branch, recalled, codes, seen, store.path, frozen.before, frozen.after, worktree)
    records.save_review(folder, review)
    # The rounds of one gate share a store, and the gate tells what has changed between them.
    if met and last and moves is not None and last.store != store.path:
        return [*earlier.sections(recalled), _since(store, last, subject, frozen)]
    return earlier.sections(recalled)


def _version(store: Store, tree: str, anchors: Sequence[Anchor], paths: Sequence[str]) -> str:
    """A finding that cites no file stands for the change in which it was raised, or failing that for the tree."""
    if anchors:
        return ""
    return digest([each.blob.encode() for each in store.entries(tree, paths)]) if 0 < len(paths) < MOST_FILES else tree


def _bears_on(
    record: Record, changed: bool, subject: ReviewSubject, owners: set[str | None], apart: str | None
) -> bool:
    """`owners` are the worktrees whose findings are this work's. `apart` is a working tree that the review lacks."""
    if record.worktree not in owners:
        # It is about other work. Only a dismissal follows its code there.
        return bool(record.finding.dismissal and record.anchors and not changed)
    if not record.anchors:
        return not record.files or not set(record.files).isdisjoint(subject.shown.changed)
    return not (changed and apart and all(_in_working_tree(apart, each) for each in record.anchors))


def _in_working_tree(root: str, anchor: Anchor) -> bool:
    with suppress(OSError, GitError):
        text = files.read_within(root, anchor.place.path, limits.INPUT_BYTES)
        blob = "" if anchor.copies else line(git(root, "hash-object", "--no-filters", "--", anchor.place.path))
        return FileVersion(blob, text.encode()).find(anchor) is not None
    return False


def _covered(subject: ReviewSubject, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that the review neither leaves out nor has outside its scope."""
    hidden = {*subject.shown.excluded, *(each.path for each in subject.shown.left_out if each.unread)}
    return {path for path in paths if path not in hidden and subject.frozen and subject.frozen.covers(path)}


def _renamed(anchor: Anchor, renamed: Mapping[str, str]) -> Anchor:
    return replace(anchor, place=replace(anchor.place, path=renamed.get(anchor.place.path, anchor.place.path)))


def _at(record: Record, anchors: Iterable[Anchor]) -> MergedFinding:
    citations = tuple(Citation(each.place, CitationState.FOUND) for each in anchors)
    return replace(record.finding, citations=citations or record.finding.citations)


def _versions(store: Store, tree: str, paths: set[str]) -> dict[str, FileVersion]:
    entries = [each for each in store.entries(tree, sorted(paths)) if each.is_file] if paths else []
    if entries:
        store.fetch_blobs(tree, entries)
    blobs = store.read_all(entries, limits.INPUT_BYTES)
    found = {entry.path: FileVersion(entry.blob, data) for entry, data in zip(entries, blobs)}
    return {path: found.get(path) or FileVersion("", None) for path in paths}


def _moves(store: Store, branch: Branch, last: LastReview, tree: str) -> list[Difference] | None:
    """How `tree` differs from the one that was reviewed last. None if git has pruned that since."""
    with suppress(OSError, GitError):
        if last.store != store.path:
            with open(branch.pack, "rb") as file:
                store.git("index-pack", "--stdin", stdin=file.read())
        return store.differences(last.tree, tree, renames=True)
    return None


def _since(store: Store, last: LastReview, subject: ReviewSubject, frozen: FrozenChange) -> str:
    """Only the files of this change and of the last: others differ because the branch has taken in other work."""
    ours, tree = _covered(subject, (*last.shown, *subject.shown.changed, *subject.shown.deleted)), frozen.after
    olds = [old for old, _ in store.differences(last.tree, tree) if old.path in ours]
    body = prompt.listed([one_line(each.path) for each in olds]) or "No file."
    with suppress(GitError):

        def differing(one: str, other: str) -> set[str]:
            return {old.path for old, _ in store.differences(one, other)}

        # A base that is neither the last one nor the reviewed version holds edits that are not this change's.
        others = differing(last.before, frozen.before) & differing(last.tree, frozen.before)
        withheld = differing(last.before, last.tree) - set(last.shown)
        lines = [one_line(each.path) + _ALSO_OUTSIDE * (each.path in others) for each in olds]
        body = prompt.listed(lines) or body
        olds = [each for each in olds if each.path not in others and each.path not in withheld]
        parts = excerpt(store, FrozenChange(store.amended(tree, olds), tree), SINCE_BYTES).parts if olds else ()
        if parts and parts[0].diff:
            body += f"\n\n{prompt.fenced(parts[0].diff, 'diff')}" + "\nThe rest is too long to show." * bool(parts[1:])
    return prompt.section("Changed since the last review", body)


def remember(review: ReviewMemory, panel: Metadata, synthesis: Synthesis) -> ReviewMemory:
    """Add a review's outcome to its branch's memory. Returns `review` with the code that each finding cites."""
    store = Store(review.store)
    if not (synthesis.findings or review.recalled.taken) or not os.path.isdir(store.path):
        return review
    unchanged = [each.finding for each in review.recalled.earlier if not each.changed]
    wanted = {each.where.path for finding in (*synthesis.findings, *unchanged) for each in finding.citations}
    tree = _versions(store, review.tree, wanted)

    def anchored(finding: MergedFinding) -> tuple[Anchor, ...]:
        places = (each.where for each in finding.citations)
        return tuple(
            tree[each.path].anchor(each) for each in places if tree[each.path].blob or each.path in panel.absent
        )

    codes = dict(review.codes)
    with records.editing(review.branch) as memory:
        if not review.worktree:
            _adopt(memory, review)
        for finding in unchanged:  # its code may have moved, even to another file
            record = memory.records.get(finding.id)
            if not record or (record.code, record.worktree) != (review.seen[finding.id], review.worktree):
                continue
            if record.anchors:
                anchors = tuple(replace(new, near=old.near) for new, old in zip(anchored(finding), record.anchors))
                record = replace(record, finding=_at(record, anchors), anchors=anchors, files=_files(anchors))
            elif (version := _version(store, review.tree, (), record.files)) != record.version:
                record = replace(record, finding=_opened(record.finding), version=version)
            memory.records[finding.id] = record
        for finding in synthesis.findings:
            anchors = anchored(finding)
            texts = (review.seen.get(finding.id, ""), *(each.code for each in anchors))
            code = codes.setdefault(finding.id, digest([text.encode() for text in texts]))
            paths = _files(anchors) or panel.changed[:MOST_FILES]
            raisers, version = tuple(_raisers(finding, panel)), _version(store, review.tree, anchors, paths)
            record = Record(finding, anchors, code, paths, raisers, now(), review.worktree, version=version)
            _add(memory, record, review.seen.get(finding.id))
        if synthesis.verdict is not PanelVerdict.INCONCLUSIVE:
            _end(memory, review, synthesis, panel)
        for name in [name for name, record in memory.records.items() if record.ending][:-MOST_ENDED]:
            del memory.records[name]
        if not review.worktree:
            hidden = {each.name for each in panel.left_out if each.reason != MASKED}
            shown = tuple(path for path in panel.changed if path not in hidden)
            _keep_tree(memory, store, LastReview(review.tree, shown, store.path, review.before))
    return replace(review, codes=codes)


def _opened(finding: MergedFinding) -> MergedFinding:
    return replace(finding, dismissal=None, state=FindingState.OPEN)


def _files(anchors: Iterable[Anchor]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.place.path for each in anchors))


def _raisers(finding: MergedFinding, panel: Metadata) -> Iterable[Raiser]:
    runs = {run.provider: run for run in reversed(panel.runs)}
    for run in (runs[provider] for provider in finding.providers if provider in runs):
        agent, _, model = run.provider.partition("@")
        yield Raiser(agent, model or run.model, run.task_id)


def _add(memory: BranchMemory, new: Record, seen: str | None) -> None:
    """`seen` is the code that the finding cited when the review began. Another review may have ended since."""
    name = new.finding.id
    # Whether it is dismissed is the record's to say, since the user may have decided that a moment ago.
    new = replace(new, finding=_opened(new.finding))
    if old := memory.records.get(name):
        first = {(each.agent, each.model): each for each in (*new.raisers, *old.raisers)}
        # A dismissal stays with the words and the code that the user dismissed, or it could drift to another finding.
        kept = old if old.finding.dismissal and (old.code == new.code or old.code != seen) else new
        if old.code == new.code and not old.worktree:  # the branch has that code too, and outlasts any worktree
            kept = replace(kept, worktree=None)
        new = replace(kept, raisers=tuple(first.values()), raised_at=old.raised_at, ending=None, passed_over=())
    memory.records[name] = new


def _end(memory: BranchMemory, review: ReviewMemory, synthesis: Synthesis, panel: Metadata) -> None:
    lists = ((synthesis.fixed, FindingEnd.FIXED), (synthesis.withdrawn, FindingEnd.WITHDRAWN))
    endings = {finding.id: ending for findings, ending in lists for finding in findings}
    raised, changed = {finding.id for finding in synthesis.findings}, set(panel.changed)
    for name, record in memory.records.items():
        if record.ending or record.worktree != review.worktree or name in raised:
            continue
        if name in endings and record.code == review.seen[name]:  # or else a later review has raised it again
            memory.records[name] = replace(record, ending=endings[name])
        elif not record.finding.dismissal and changed and changed.isdisjoint(record.files):
            trees = tuple(dict.fromkeys((*record.passed_over, review.tree)))
            ending = FindingEnd.LAPSED if len(trees) >= MOST_PASSED_OVER else None
            memory.records[name] = replace(record, passed_over=trees, ending=ending)


def _adopt(memory: BranchMemory, review: ReviewMemory) -> None:
    """A worktree's dismissal becomes the checkout's once its code is there. Its other findings end with it."""
    for name, record in memory.records.items():
        if record.worktree and record.finding.dismissal and name in review.seen:
            memory.records[name] = replace(record, worktree=None)
        elif record.abandoned:
            memory.records[name] = replace(record, ending=FindingEnd.LAPSED)


def _keep_tree(memory: BranchMemory, store: Store, last: LastReview) -> None:
    path, memory.last = memory.branch.pack, None
    if any(not each.ending for each in memory.records.values()):
        with suppress(OSError, GitError):  # the next review can do without it
            with open(f"{path}.new", "wb") as file:
                store.git(*_PACK, stdin=f"{last.tree}\n{last.before}\n".encode(), into=file)
            os.replace(file.name, path)
            memory.last = last if os.path.getsize(path) <= PACK_BYTES else None
    if not memory.last:
        files.delete(path)
    for other in files.children(os.path.dirname(path)):  # of branches that are no longer reviewed
        if other.endswith(".pack") and os.path.getmtime(other) < time.time() - PACK_SECONDS:
            files.delete(other)
