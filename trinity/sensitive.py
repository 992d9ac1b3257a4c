"""Recognising secrets, by a file's name and by its text."""

from __future__ import annotations

import os
import re

_KEY = re.compile(
    r"\bsk-[\w-]{20,}|\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{30,}|\bAKIA[A-Z0-9]{16}\b|\bAIza[\w-]{35}"
    r"|\bxox[abprs]-[\w-]{20,}|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----",
    re.ASCII,
)
_ASSIGNMENT = re.compile(
    r"""(?i)(?<![a-z0-9])(?:api_key|apikey|token|secret|password)["']?[ \t]*[:=][ \t]*"""
    r"""(?:["']([^"'\s]{4,500})["']|([^\s"',;]{4,500}))"""
)
# A reference to a secret, a blank to fill in, or a word of configuration such as `id-token: write`.
_NO_VALUE = re.compile(r"(?i)[$<{%\[(=*`|.…]|.*[{<]|(true|false|null|none|read|write)$")
_SOURCE = (
    ".py",
    ".js",
    ".jsx",
    ".ts",
    ".tsx",
    ".go",
    ".rs",
    ".java",
    ".kt",
    ".rb",
    ".c",
    ".cpp",
    ".cs",
    ".swift",
    ".php",
)


def found_in(name: str, text: str) -> bool:
    """Whether the text of the file called `name` holds a key, or gives a secret a value."""
    if _KEY.search(text):
        return True
    is_source = os.path.splitext(name)[1] in _SOURCE
    for quoted, bare in _ASSIGNMENT.findall(text):
        # In source code a bare word is a variable or a type, unless it looks random.
        literal = quoted or not is_source or re.fullmatch(r"(?=.*\d.*\d)[\w-]{12,}", bare)
        if literal and not _NO_VALUE.match(quoted or bare):
            return True
    return False
