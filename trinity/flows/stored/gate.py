"""The stored names of a gate's state."""

from __future__ import annotations

from trinity.checks.rule import Judgement
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Check, CheckResult, GatePlan, Round
from trinity.flows.gate.states import Checks, Review, Work
from trinity.flows.gate.workspace import Unaccepted, Workspace
from trinity.flows.stored import panel
from trinity.flows.stored.form import Form

FORMS = [
    *panel.FORMS,
    Form("Contest", Candidates, "gates"),
    Form("Gate", Gate, "plan site=workspace rounds setup_id ended accepted_at decision takeovers"),
    Form(
        "Plan",
        GatePlan,
        "author lineup=reviewers review_route commands setup needs_edit fix_rounds threshold most_diff_bytes"
        " check_seconds has_verifier reviews_answer no_reviewer answer_type require_test junit"
        " terms exclude commits_from branch",
    ),
    Form(
        "Site",
        Workspace,
        "root cwd base checkout before earlier_edits withheld ignored litter=check_files known_source excluded"
        " configs unaccepted left_behind opened_ns",
    ),
    Form(
        "Round",
        Round,
        "task_id review work checks note frozen lines_changed patch_file undone losses sitting=panel score"
        " open_findings checked check_id awaits_verifier question head excluded configs not_shown"
        " commands comparing asked tests cleared set_aside resumes message",
    ),
    Form("Unaccepted", Unaccepted, "task_id paths tree"),
    Form("Command", Check, "text folder part added"),
    Form(
        "Judgement",
        Judgement,
        "new unfinished unclear old known flaky bent changed dropped fixed unmeasured",
    ),
    Form("Finding", CheckResult, "name ok detail exit_code task_id tree broken"),
    Form("Work", Work),
    Form("Review", Review),
    Form("Checks", Checks),
]
