"""Making someone else's words fit to be published in GitHub's Markdown."""

from __future__ import annotations

import re

from trinity import sensitive
from trinity.config import paths
from trinity.patterns import lazy
from trinity.review import spans
from trinity.review.masking import Masks
from trinity.review.prompt import fenced
from trinity.text import one_line, printable, storable

_MOST_READ = 6000  # masking takes time for each secret and each character
_BREAK = "\u200b"  # a space of no width
# Where GitHub would see an address, an issue or an emoji.
_LINK = lazy(r"(?i)(?<=:)(?=//)|(?<=www)(?=\.)|(?<=#)(?=\d)|(?<=gh-)(?=\d)|(?<=(?<!\w):)(?=[\w+-]{1,40}:)")


def _without_secrets(text: str) -> str:
    """Of a long text only the start, which ends between words, so that no key is cut in two."""
    if len(text) > _MOST_READ:
        text = text[: max(text.rfind(space, 0, _MOST_READ) for space in " \n") + 1] + "…"
    text = sensitive.masked_prose(Masks().keys(printable(storable(text))))
    return re.sub(rf"(?<![\w/:]){re.escape(paths.home())}(?=/)", "~", text)


def masked(text: str, width: int = 1000) -> str:
    """`text` on one line, without secrets or the user's home folder."""
    return one_line(_without_secrets(text), width)


def markdown(text: str, width: int = 1000) -> str:
    """`text` masked, and such that it formats nothing but code, links to nothing and mentions nobody."""
    parts = spans.split(masked(text, width))
    unlinked = "".join(f"`{part}`" if is_code else _LINK.sub(_BREAK, part) for part, is_code in parts)
    return _inert(spans.as_markdown(unlinked))


def paragraphs(label: str, text: str, width: int = 2000) -> str:
    """`markdown` behind a label, for text that may hold blocks of code."""
    text = _without_secrets(text)
    blocks = spans.blocks(text if len(text) <= width else f"{text[:width]}…")
    parts = (f"\n\n{fenced(_inert(part))}\n\n" if is_code else markdown(part, width + 1) for part, is_code in blocks)
    return f"{label}: {''.join(parts)}".rstrip()


def _inert(text: str) -> str:
    """This holds in code too: bots answer to their name wherever it stands, and a later post looks for its marks."""
    return text.replace("@", f"@{_BREAK}").replace("<!--", f"<{_BREAK}!--")


def code(text: str) -> str:
    return markdown("`" + masked(text, 300).replace("`", "'") + "`")
