"""What a gate tells its reviewers and, in a fix round, its author."""

from __future__ import annotations

import json
import re

from trinity.checks.rule import Judgement
from trinity.flows.gate import wording
from trinity.flows.gate.rounds import Round
from trinity.flows.gate.states import Checks, Review
from trinity.flows.gate.workspace import Workspace
from trinity.model import Task
from trinity.patterns import lazy
from trinity.review.findings import Stance
from trinity.review.prompt import fenced, listed, section
from trinity.review.synthesis import Synthesis
from trinity.text import one_line, storable

MOST_QUOTED = 20_000
MOST_TO_CLEAR = 200
_TO_CLEAR = (
    "These passed before the change. As they were written then, they fail on the new code, or no longer run. The "
    "author has changed or removed them. Compare each with the task. If the task asks for that change of behaviour, "
    'copy its name into a list "cleared" in your json block. If it does not, that is a blocking finding. '
    "A test that you do not name is not cleared."
)
_TO_DISPUTE = (
    "If a finding is wrong, you may dispute it instead of obeying it. End your answer with one line for each: "
    "`DISPUTE <its id>: <your reason>`. Its reviewer will withdraw or uphold it."
)
_DISPUTE = lazy(r"^[^\w\n]*(?:\d+\.[^\w\n]*)?DISPUTED?[^\w\n]+([0-9a-f]{10})\b[*`:\s—–-]*(.*)", re.I | re.M)
_ID = lazy(r"`([0-9a-f]{10})` ")


def _quoted(text: str, most: int = MOST_QUOTED) -> str:
    return fenced(text if len(text) <= most else f"{text[: most // 2]}\n[...]\n{text[-most // 2 :]}")


def _files(title: str, lead: str, paths: tuple[str, ...]) -> str:
    return section(title, f"{lead}\n{listed([one_line(path) for path in paths])}")


def focus(primary: Task, has_diff: bool) -> str:
    what = "change" if has_diff else "answer. It changed no file"
    author = primary.source_agent if primary.target_agent == "trinity" else primary.target_agent
    return f"Review task {primary.id} from {author}: judge its {what}. Is it what was asked, and right?"


def background(
    primary: Task, turn: Task, workspace: Workspace, this: Round, last: Round | None, since: str
) -> list[str]:
    """The task and the answer are never cut, since where nothing was edited, the answer is the work."""
    parts = [
        section("The task", fenced(primary.prompt)),
        section("What its author says", fenced(turn.run.result or "")),
    ]
    if earlier_edits := tuple(path for path in workspace.earlier_edits if path not in this.undone):
        lead = "These files had uncommitted edits before the task. Those are the user's, and are not in the diff:"
        parts.append(_files("Not the author's work", lead, earlier_edits))
    if workspace.unaccepted and workspace.unaccepted.paths:
        lead = "An earlier task changed these files, and was not accepted. That is in the diff. Judge it too:"
        parts.append(_files("Earlier work", lead, workspace.unaccepted.paths))
    if this.undone:
        lead = "The author has undone the user's uncommitted edits to these files. Unless asked for, that is a fault:"
        parts.append(_files("Lost edits", lead, this.undone))
    parts += _checks(this)
    if last:
        parts.append(section("Open after the last round", f"Check that each is mended.\n\n{_faults(last)}"))
        parts.append(section("Changed since the last round", _quoted(since or "No file.", 50_000)))
    return parts


def _checks(this: Round) -> list[str]:
    """What the checks have shown, and the old tests that the reviewer has to rule on."""
    ran = [f"`{one_line(each.name)}`: {each.detail.splitlines()[0]}" for each in this.checked if each.task_id]
    if not (this.tests and (ran or this.tests.changed)):
        return [section("The checks", "No test of the project has run on this change.")]
    found = this.tests
    facts = [*ran, *wording.facts(found, ()), *wording.held(found, ())]
    if found.dropped:
        facts.append(f"{wording.named(found.dropped)} would still pass, and got removed, skipped or renamed")
    parts = [section("The checks", f"They have run on this change.\n{listed(facts)}")]
    if found.changed:
        names = json.dumps([*map(_as_listed, found.changed[:MOST_TO_CLEAR])], indent=1, ensure_ascii=False)
        parts.append(section("Old tests that fail on the new code", f"{_TO_CLEAR}\n{fenced(names)}"))
    return parts


def _as_listed(name: str) -> str:
    return one_line(name, 1000).strip("`")


def cleared(this: Round, synthesis: Synthesis) -> tuple[str, ...]:
    """The changed tests that every reviewer with a verdict has named as asked for."""
    lists = [set(map(_as_listed, each.verdict.cleared)) for each in synthesis.reviewers if each.verdict]
    changed = this.tests.changed[:MOST_TO_CLEAR] if this.tests and lists else ()
    return tuple(name for name in changed if all(_as_listed(name) in each for each in lists))


def fix(primary: Task, last: Round) -> str:
    """The prompt of a fix round. It repeats the task, for an agent that cannot resume its conversation."""
    lead = "Your work on the task below was not accepted. Mend what is open, and leave the checks themselves alone."
    return "\n\n".join([lead, section("Open", to_mend(last)), section("The task", _quoted(primary.prompt, 1_000_000))])


def disputes(answer: str, last: Round | None) -> dict[str, str]:
    """The author's reason for each open finding that its answer disputes, by the finding's id."""
    ids = _open_ids(last) if last else set()
    found = ((name.lower(), why.strip("`\r ")) for name, why in _DISPUTE.findall(answer))
    return {name: storable(one_line(why, 2000)) for name, why in found if name in ids and why}


def _open_ids(last: Round) -> set[str]:
    return {found[1] for line in last.open_findings if (found := _ID.match(line))}


def to_mend(last: Round) -> str:
    """What the author is told to mend."""
    return _faults(last) + (f"\n\n{_TO_DISPUTE}" if last.review is Review.FIX and _open_ids(last) else "")


def _faults(last: Round) -> str:
    if last.checks is Checks.REWRITTEN:
        return f"Put this back as it was: {last.note}."
    failing = [f"The check `{each.name}` failed:\n{_quoted(each.detail)}" for each in last.checked if not each.ok]
    if last.review is Review.FIX:
        return listed(last.open_findings) or last.note
    found = last.tests or Judgement()
    if old := wording.named([*found.old, *found.unclear]):
        failing.append(f"{old} failed before your work too. Mend that only if the task asks for it.")
    if bent := wording.named(found.bent):
        failing.append(f"{bent} failed before your work, and you removed, skipped or rewrote that.")
        failing.append("Unless the task asks for this, put it back and mend the code.")
    return "\n\n".join(failing) or last.note


def open_findings(synthesis: Synthesis) -> tuple[str, ...]:
    """The blocking findings. Where a reviewer asks for fixes without any, the others are all there is to go on."""
    standing = [group for group in synthesis.findings if not (group.dismissal or group.disputed)]
    groups = [group for group in standing if group.blocking] or standing
    lines = []
    for group in groups:
        lead = group.reports[0]
        parts = (f"`{group.id}`", group.title, lead.evidence and f"({lead.evidence})", lead.fix and f"→ {lead.fix}")
        upheld = (f"[{each.by} upholds it: {each.why}]" for each in group.replies if each.stance is Stance.UPHELD)
        lines.append(
            " ".join([one_line(" ".join(filter(None, parts)), 1500), *(one_line(each, 600) for each in upheld)])
        )
    return tuple(lines)
