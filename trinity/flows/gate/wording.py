"""What a round's checks have found, as the parts of a gate's reason."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from trinity.changes import losses
from trinity.checks.rule import Judgement
from trinity.flows.gate.rounds import CheckResult
from trinity.text import one_line

MOST_NAMED = 5  # the task's JSON and the proof have the others


def named(tests: Sequence[str]) -> str:
    return losses.named(tests, MOST_NAMED, lambda name: one_line(name, 200))


def failed(check: CheckResult) -> str:
    return f"`{check.name}` failed ({one_line((check.detail.splitlines() or [''])[0])})"


def blocking(found: Judgement) -> Iterator[str]:
    if tests := [name for name in found.new if not name.startswith("`")]:
        yield f"new failures: {named(tests)}"
    if found.unclear:
        yield f"{named(found.unclear)} failed before the work too"
    yield from held(found, ())


def held(found: Judgement, uncleared: Sequence[str]) -> Iterator[str]:
    if found.bent:
        yield f"{named(found.bent)} failed before the work, and got removed, skipped or rewritten instead of mended"
    if uncleared:
        yield f"{named(uncleared)}, as written before the work, failed on the new code, and no review cleared that"
    if found.old:
        yield f"{named(found.old)} failed before the work too"


def facts(found: Judgement, cleared: Sequence[str]) -> Iterator[str]:
    """What is worth knowing about work whose checks did not block it."""
    if found.fixed:
        yield f"{named(found.fixed)} went from failing to passing"
    elif found.unmeasured:
        yield "no test was seen to go from failing to passing (the present tests were not run on the old code)"
    else:
        yield "no test went from failing to passing"
    if cleared:
        yield f"the review cleared the change to {named(cleared)} as asked for"
    if found.known:
        yield f"known failures: {named(found.known)}"
    if found.flaky:
        yield f"flaky: {named(found.flaky)} failed, and then passed on the same files"
