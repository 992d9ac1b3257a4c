"""Reading when a quota comes back from what a CLI says of it."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from trinity.model import stamp

_LONGEST = timedelta(days=62)
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d{1,9})?) ?(days?|hours?|minutes?|min|seconds?|sec|[dhms])(?![a-z])"
_AFTER = rf"(?i)\b(?:try again|retry|resets?) (?:in|after) ((?:{_PART}(?:,? and |,? )?){{1,4}})"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# As codex writes it: in local time, and with a date unless that is today's.
_AT = rf"[Tt]ry again at (?:({'|'.join(_MONTHS)}) (\d\d?)(?:st|nd|rd|th)?, (\d{{4}}) )?(\d\d?):(\d\d) ([AP])M"


def from_epoch(seconds: float | None) -> str | None:
    with suppress(OverflowError, ValueError, OSError):
        return stamp(datetime.fromtimestamp(seconds, timezone.utc)) if seconds else None
    return None


def from_text(text: str, now: datetime | None = None) -> str | None:
    """The time that an error names, if it names one."""
    now = now or datetime.now(timezone.utc)
    with suppress(OverflowError, ValueError):
        if found := re.search(_AT, text):
            return _plausible(_at(found, now), now)
        if found := re.search(_AFTER, text):
            parts = re.findall(_PART, found[1].lower())
            return _plausible(now + timedelta(seconds=sum(float(n) * _SECONDS[unit[0]] for n, unit in parts)), now)
    return None


def _at(found: re.Match[str], now: datetime) -> datetime:
    month, day, year, hour, minute, half = found.groups()
    today = now.astimezone().replace(tzinfo=None)
    date = today.replace(int(year), _MONTHS.index(month) + 1, int(day)) if month else today
    time = date.replace(hour=int(hour) % 12 + 12 * (half == "P"), minute=int(minute), second=0, microsecond=0)
    if not month and time - today > timedelta(hours=23, minutes=55):  # it was written just before midnight
        time -= timedelta(days=1)
    # The seconds were dropped, so only the end of that minute is sure.
    return (time + timedelta(minutes=1)).astimezone()


def _plausible(time: datetime, now: datetime) -> str | None:
    return stamp(time.astimezone(timezone.utc)) if time - now <= _LONGEST else None
