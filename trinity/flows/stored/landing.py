"""The stored names of a landing's state."""

from __future__ import annotations

from trinity.flows.landing.accepted import Accepted
from trinity.flows.landing.joining import Joining
from trinity.flows.landing.state import Landing
from trinity.flows.stored import gate
from trinity.flows.stored.form import Form

FORMS = [
    *gate.FORMS,
    Form("Landing", Landing, "joining"),
    Form(
        "Accepted",
        Accepted,
        "id turns store before after plan folder reviewers passed ruled_on left_out needs messages instance_agent "
        "installed_in",
    ),
    Form(
        "Joining",
        Joining,
        "change checkout onto fix_rounds worktree_root failed merged conflicts gate opened result commit refusal "
        "task_id",
    ),
]
