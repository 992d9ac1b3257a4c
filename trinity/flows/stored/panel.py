"""The stored names of a panel's state, and of what a gate keeps for its panels."""

from __future__ import annotations

from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.flows.panel.confirming import Question
from trinity.flows.panel.members import Reviewers, Skipped
from trinity.flows.panel.panel import Panel
from trinity.flows.panel.turns import PanelReviewer
from trinity.flows.stored.form import Form

FORMS = [
    Form("Sitting", Panel, "directory seats=reviewers copies trees disputed confirmers questions asked"),
    Form(
        "Seat",
        PanelReviewer,
        "member task_id heard=answer_read second_id part held correction_id questioned given_up restated",
    ),
    Form("Question", Question, "member task_id findings"),
    Form("Frozen", FrozenChange, "before after left_out path head_oid pr_url notes base_oid"),
    Form("LeftOut", LeftOut, "path reason unread"),
    Form("Lineup", Reviewers, "members skipped source preset notes independent confirmers"),
    Form("Skipped", Skipped, "provider reason"),
]
