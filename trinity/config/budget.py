"""A budget as a caller writes it."""

from __future__ import annotations

import re

from trinity.model import Budget

_BUDGET = r"(?i)(\d{1,9}(?:\.\d{1,6})?|\.\d{1,6}) ?(usd|k|m|)"


def parse(word: str) -> Budget:
    found = re.fullmatch(_BUDGET, word.strip())
    if found and (amount := float(found[1])):
        unit = found[2].lower()
        if unit == "usd":
            return Budget(usd=amount)
        if unit or amount >= 1000:  # a bare 5 was surely meant as dollars
            return Budget(tokens=max(1, round(amount * {"k": 1000, "m": 1_000_000}.get(unit, 1))))
    raise ValueError(f"expected dollars as in 5usd, or tokens as in 200k, not {word[:40]}")
