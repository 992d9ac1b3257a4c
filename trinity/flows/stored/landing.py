"""The stored names of a landing's state."""

from __future__ import annotations

from trinity.flows.stored.form import Form

FORMS: list[Form] = []
