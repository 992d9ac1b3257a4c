"""Publishing what a review or a gate has found as one pull-request review."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.config import jsonfile
from trinity.errors import TrinityError
from trinity.flows.gate import report
from trinity.flows.gate.rounds import Round
from trinity.flows.gate.states import Checks
from trinity.flows.panel import directory, reports
from trinity.git.github import FORBIDDEN, NOT_FOUND, UNPROCESSABLE, GitHubError, PullRequest
from trinity.model import FlowResult
from trinity.review import hunks, pull_review
from trinity.review.posted import Posted
from trinity.review.pull_review import GateSummary, PostSubject
from trinity.runner.rights import only_the_user

_GATE = "gate-post.json"  # what a gate's review folder needs so that it can be posted later


class Post(NamedTuple):
    url: str  # of the review, or of the pull request if there was nothing new to say
    made: bool
    on_lines: int = 0
    in_body: int = 0


def check(cwd: str, number: int) -> PullRequest:
    """Refuse if a post is known not to work. It writes nothing, and is called before any reviewer runs."""
    only_the_user("post a review")
    try:
        pull = PullRequest.find(cwd, number)
        obstacle = _obstacle(pull)
    except GitHubError as error:
        obstacle = str(error)
    if obstacle:
        raise TrinityError(f"Cannot post to pull request {number}: {obstacle}")
    return pull


def _obstacle(pull: PullRequest) -> str | None:
    state = pull.state()
    if state.archived:
        return "its repository is archived."
    if state.locked and pull.cannot_push():
        return "it is locked, and you have no write access."
    if state.from_public_fork and os.environ.get("GITHUB_EVENT_NAME") == "pull_request":
        return "a workflow that a fork's pull request starts has a token that can only read. Start it by hand."
    if any(each.pending for each in pull.reviews()):
        return "you have a pending review there, and GitHub allows only one. Submit or discard it."
    return None


def post(folder: str, cwd: str) -> Post:
    """Publish the finished review in `folder`, of a pull request of the repository at `cwd`."""
    synthesis = reports.read(folder)
    described, gate = (reports.object_of(folder, name) for name in (directory.METADATA, _GATE))
    url, commit = ((gate if gate.given else described.get("input")).get(key).value for key in ("pr_url", "head_oid"))
    if not (url and re.fullmatch("[0-9a-f]{40,64}", str(commit))):
        raise TrinityError(f"{folder} is no review of a pull request. Make one with `trinity review --pr N`.")
    if described.get("status").value == "running" or os.path.lexists(os.path.join(folder, "incomplete.json")):
        raise TrinityError("Nothing was posted, since the review has not come to its end.")
    pull = check(cwd, PullRequest.at(cwd, url).number)
    if pull.url.lower() != str(url).lower():
        raise TrinityError(f"The review is of {url}, and here that number means {pull.url}. Post it from its checkout.")
    summary = GateSummary(gate.get("status").text(), gate.get("facts").texts()) if gate.given else None
    shown = hunks.shown_lines(hunks.parse(reports.text_of(folder, directory.DIFF) or ""))
    return _publish(pull, PostSubject(str(commit), synthesis, summary), shown)


def post_gate(bus: Bus, task_id: str, pull: PullRequest) -> Post:
    """Publish a gate's first round. Later ones judge edits that are not in the pull request."""
    found = report.gate_of(bus, task_id)
    assert found and found.gate.workspace.base
    first, commit = found.gate.rounds[0], found.gate.workspace.base
    if first.row.result is FlowResult.PENDING:
        raise TrinityError("Nothing was posted, since the gate has not come to its end.")
    summary = GateSummary(first.row.acceptance_status, tuple(_facts(first)))
    if not first.panel:
        return _publish(pull, PostSubject(commit, None, summary), {})
    folder = first.panel.directory
    jsonfile.replace(os.path.join(folder, _GATE), {"pr_url": pull.url, "head_oid": commit, **summary._asdict()})
    return post(folder, pull.folder)


def _facts(this: Round) -> Iterator[str]:
    """No check's output is among them, since that may hold anything on this machine."""
    if this.checks is Checks.HELD and this.row.result is FlowResult.INCONCLUSIVE:
        yield this.note
    for each in this.checked:
        yield f"`{each.name}` {'passed' if each.ok else 'could not run' if each.broken else 'failed'}"
    if not any(each.task_id for each in this.checked):
        yield "No project check ran"
    yield from (f"New failure: `{name}`" for name in (this.tests.new if this.tests else ()))
    yield from (f"Removed, skipped or rewritten: `{name}`" for name in (this.tests.bent if this.tests else ()))


def _publish(pull: PullRequest, subject: PostSubject, shown: hunks.ShownLines) -> Post:
    """GitHub refuses a whole review for one line that it cannot place, so each further try asks for less."""
    refusal, tried = None, []
    try:
        viewer, head = pull.viewer(), pull.state().head
        for lines, commit in _tries(pull, subject, head, shown):
            review = pull_review.draft(subject, lines, _posted(pull, viewer), head)
            if review is None:
                return Post(pull.url, made=False)
            request = review.request(commit)
            if request in tried:
                continue
            tried.append(request)
            try:
                return Post(pull.create_review(request), True, len(review.comments), len(review.entries))
            except GitHubError as error:
                if error.status != UNPROCESSABLE:
                    raise
                refusal = error
    except GitHubError as error:
        refusal = error
    denied = refusal and refusal.status in (FORBIDDEN, NOT_FOUND) and "rate limit" not in str(refusal)
    advice = " The token needs write access to pull requests." if denied else ""
    raise TrinityError(f"Could not post to {pull.url}: {str(refusal).rstrip('.')}.{advice}")


def _tries(
    pull: PullRequest, subject: PostSubject, head: str | None, shown: hunks.ShownLines
) -> Iterator[tuple[hunks.ShownLines, str | None]]:
    """The lines that may get comments, and the commit that the review is tied to."""
    commit = subject.commit
    if shown:
        yield shown, commit
    if head == commit and subject.synthesis and subject.synthesis.findings:  # GitHub's diff may differ from git's
        theirs = (hunks.NumberedDiff(path, lines=hunks.numbered(patch)) for path, patch in pull.patches().items())
        yield hunks.shown_lines(theirs), commit
    yield {}, commit
    yield {}, None  # a forced push has taken the commit out of the pull request


def _posted(pull: PullRequest, viewer: str | None) -> Posted:
    """A stranger's marks do not count, or a pull request's author could keep findings from being posted."""
    remarks = [*pull.reviews(), *pull.comments()]
    return Posted.read((each.body, each.url) for each in remarks if each.insider or each.author == viewer)
