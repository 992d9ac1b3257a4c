"""The parameters that every tool which runs an agent takes. A caller supplies no command, so none is `allow`."""

from __future__ import annotations

from trinity.config.budget import parse
from trinity.errors import TrinityError
from trinity.model import Access, Terms, new_id


def terms(
    model: str | None,
    effort: str | None,
    budget: str | None,
    on_quota: str | None,
    access: str | None = None,
    timeout: float | None = None,
) -> Terms:
    try:
        most = parse(budget) if budget else None
    except ValueError as error:
        raise TrinityError(f"budget: {error}.") from None
    return Terms(
        access=Access(access) if access else None,
        timeout=timeout,
        model=model,
        effort=effort,
        budget=most,
        budget_id=new_id() if most else None,
        on_quota=on_quota,
    )
