"""A file's text without its secrets. Every line stays where it is."""

from __future__ import annotations

import re

from trinity import sensitive

# A line of a private key's body. The last may be short.
_BODY = re.compile(
    r"(?<!\\)[A-Za-z0-9+/]{40,}=*"
    r"|(?:(?<![\w+/=\\])|(?<=\\n))[A-Za-z0-9+/]{2,39}=*"
    r"""(?=["',+ ]{0,4}(?:\\[rn]|[\r\n])(?:\\n|[\s"',+]){0,40}-----END)"""
)
# All of a line but the name that it sets. A bare word before `=` may be base64, so a value has to follow.
_ANY_VALUE = re.compile(
    r"""(?m)^(?P<kept>[ \t]*(?:(?:export |- )?["']?[\w.-]{1,80}["']?[ \t]*(?:=(?!=|\r?$)|:(?=\s)|(?<=["']):)[ \t]*)?)"""
    r"(?P<value>[^\r\n]*)"
)
_NO_SECRET = re.compile(
    r"""[][{}, \t"'|>#-]{0,80}|["']?(true|false|null)["']?,?|\[[\w .-]{1,40}\]|-----[A-Z ]+-----|[A-Z]+_[A-Z_]+="""
)
_NAMED_VALUE = re.compile(
    r"""(?i)(?P<kept>(?:key|token|secret|pass|pwd|auth|credential)\w{0,40}["']?[ \t]*[:=][ \t]*|://[^/\s:@]{1,200}:(?=\S{1,500}@))"""
    r"""(?P<value>"[^"$`\n]+"|'[^'\n]+'|(?:bearer )?[^\s"'$`@;&|]+)"""
)


class Masks:
    """One secret always gets the same number, so a diff still shows where one was changed."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def file(self, path: str, text: str, executable: bool = False) -> str:
        if sensitive.holds_only_credentials(path) and not executable and not text.startswith("#!"):
            return _ANY_VALUE.sub(self._value, text)
        if sensitive.has_secret_name(path) and not sensitive.is_code(path):
            text = _NAMED_VALUE.sub(self._value, text)
        return self.keys(text)

    def keys(self, text: str) -> str:
        """Only what has a vendor's format, so that no code is hidden."""
        if "PRIVATE KEY-----" in text:
            text = _BODY.sub(lambda found: self._mask(found[0]), text)
        return sensitive.KEY.sub(lambda found: found[0] if found[0].startswith("-") else self._mask(found[0]), text)

    def _value(self, found: re.Match[str]) -> str:
        return found[0] if _NO_SECRET.fullmatch(found["value"]) else found["kept"] + self._mask(found["value"])

    def _mask(self, secret: str) -> str:
        return f"<masked:{self._numbers.setdefault(secret, len(self._numbers) + 1)}>"
