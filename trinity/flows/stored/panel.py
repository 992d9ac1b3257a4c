"""The stored names of a panel's state."""

from __future__ import annotations

from trinity.flows.panel.panel import Panel, PanelReviewer
from trinity.flows.stored.form import Form

FORMS = [
    Form("Sitting", Panel, "directory seats=reviewers copies"),
    Form("Seat", PanelReviewer, "member task_id heard=answer_read second_id"),
]
