"""What reviewers are shown of a file: its text with secrets masked, or nothing if a review can pass without it.

A mask leaves every line where it is. One that may hide a command stops the pass, as does any other unread file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from trinity import sensitive
from trinity.patterns import lazy

# What may stand between two lines of a private key: spaces, a diff's marks, or the code that joins strings.
_GAP = r"""(?:[\s"'`,;.()+#*>-]|\\[rn]|\\(?![rn])|[bru](?=["'])|\w[\w.]{0,30}(?:\(| ?[+.]=)(?= ?["'])){0,200}?"""
_LONG_LINE = r"(?=[a-z0-9+/]{0,75}[A-Z])[A-Za-z0-9+/]{40,}=*"
_BASE64_LINES = lazy(
    rf"(?P<begin>BEGIN [A-Z ]{{0,20}}PRIVATE KEY-----(?:{_GAP}(?:Proc-Type|DEK-Info): [\w,-]+){{0,2}}{_GAP})?"
    rf"(?:(?<![\w\\])|(?<=\\n))(?P<body>{_LONG_LINE}(?:{_GAP}{_LONG_LINE}"
    rf"|{_GAP}[A-Za-z0-9+/]{{2,39}}=*(?=[\s\"'\\-])(?={_GAP}(?:-----END|{_LONG_LINE})))*)"
    rf"(?P<end>(?={_GAP}-----END [A-Z ]{{0,20}}PRIVATE KEY))?"
)
_KEY_STARTS = ("MII", "MIG", "MHc", "MC4C", "b3BlbnNz")  # in the DER and OpenSSH formats
_KEY_LINE = lazy(r"""(?<!\\)(?![bru]["']|\w[\w.]{0,30}(?:\(| ?[+.]=))[A-Za-z0-9/][A-Za-z0-9+/]+=*""")
# The keys of AWS and of npm registries have no prefix, so they are known by the name that they are given.
_NAMED_KEY = lazy(
    r"""(?im)(?P<kept>secret_?access_?key["'\]]{0,2}[ \t]*[:=,][ \t]*["']?(?=[A-Z0-9/+]{30})"""
    r"""|(?::|^[+ -])_(?:authToken|auth|password)=["']?|registry=https?://[\w.-]{1,80}:(?=[\w+/=.%-]{1,500}@))"""
    r"(?P<value>[\w+/=.%-]+)"
)
# A line as the name that it sets, if any, and the rest. A bare word before `=` may be base64, so a value has to follow.
_ANY_VALUE = lazy(
    r"""(?m)^(?P<kept>(?:\xef\xbb\xbf)?[ \t]*(?:(?:export |- )?["']?(?P<name>[\w.-]{1,80})["']?[ \t]*"""
    r"""(?:=(?!=|\r?$)|:(?=\s)|(?<=["']):)[ \t]*)?)(?P<value>[^\r\n]*)"""
)
_NAMED_VALUE = lazy(
    r"""(?i)(?P<kept>(?P<name>(?:key|token|secret|pass|pwd|auth|credential)\w{0,40})["']?[ \t]*[:=][ \t]*"""
    r"""|://[^/\s:@]{1,200}:(?=\S{1,500}@))(?!["']?\{\{)"""
    r"""(?P<value>"[^"$`\n]+"|'[^'\n]+'|(?:bearer )?[^\s"'$`@;&|]+)"""
)
_JSON_VALUE = lazy(r'(?:"(?P<name>[^"\n]{1,200})"\s*:\s*)?(?P<value>"(?:[^"\\\n]|\\.)*")')
_NO_SECRET = lazy(
    r"""[][{}, \t"'|>#-]{0,80}|["']?(true|false|null)["']?,?|\[[\w .-]{1,40}\]|-----[A-Z ]+-----|[A-Z]+_[A-Z_]+="""
)
_NAMES_A_COMMAND = lazy(
    r"(?i)(cmd|command|shell|script|exec|entrypoint|helper|process|hook|preload|editor|pager|_opt(ion)?s|bash_env"
    r"|(^|[_.-])run|^(python|node_|ld_library_)?path)$"
)
# One word in which a shell finds nothing to run. `&` and `;` may only lead to another setting, as in a URL.
_ONE_WORD = r"""(?:[^\s"'`|;&<>($]|\$(?!\(|\{?IFS)|[;&](?=\w+=|$))*"""
_QUOTED_WORD = r"""(?:[^\s"'`|$]|\$(?!\(|\{?IFS))*"""
_PLAIN_WORDS = r"[\w\x80-\xff]+(?:[,.]? [\w\x80-\xff]+)*[.!?]?"
_INERT = lazy(rf"""(?:(["'])(?:{_QUOTED_WORD}|{_PLAIN_WORDS})\1,?|{_ONE_WORD})(?:[ \t]+#.*)?[ \t]*""", re.ASCII)
_NETRC_LINE = lazy(r"(((machine|login|password|account) +\S+|default)( +|$))+")
_PEM_TEXT = lazy(r"-----BEGIN [A-Z ]{1,40}-----(?:[\w+/=\r\n]|\\[rn]|(?<=\n) +){40,}-----END [A-Z ]{1,40}-----(\\n)?")
_PICTURES = "png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd"
_SOUND_AND_VIDEO = "mp[34]|m4[av]|wav|og[gv]|opus|flac|aac|mov|avi|mkv|webm"
_FONTS_AND_DOCUMENTS = "woff2?|[ot]tf|ttc|eot|pdf|docx|xlsx|pptx|od[tsp]"
_RAW_DATA = "csv|tsv|jsonl|log|parquet|arrow|feather|avro|orc|np[yz]|h5|hdf5|safetensors|sqlite3?|db|mo|bin|dat"
_COMPRESSED_DATA = rf"({_RAW_DATA}|txt|json|xml)\.(gz|bz2|xz|zst)"
_DATA = lazy(rf"(?i)\.({_PICTURES}|{_SOUND_AND_VIDEO}|{_FONTS_AND_DOCUMENTS}|{_RAW_DATA}|{_COMPRESSED_DATA})\Z")
# How a script starts, and a program for Linux, macOS or Windows.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90")
# How binary formats start that may be mostly text: SQLite, PDF, gettext and git-crypt.
_BINARY_STARTS = (b"SQLite format 3\0", b"%PDF-", b"\xde\x12\x04\x95", b"\0GITCRYPT\0")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\f\r\x1b"))
_SNIFFED_BYTES = 8000  # git takes a file for binary if it has a NUL this near its start


class Masks:
    """One secret always gets the same number, so a diff still shows where one was changed."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def file(self, path: str, text: str, executable: bool = False) -> str:
        values = _secret_values(path, text, executable)
        text = values.sub(self._value, text) if values else text
        return text if values is _ANY_VALUE else self.keys(text)

    def keys(self, text: str) -> str:
        """Mask only what has a vendor's format, so that no code is hidden."""
        if "PRIVATE KEY-----" in text:
            text = _BASE64_LINES.sub(self._private_key, text)
        text = sensitive.KEY.sub(lambda found: found[0] if found[0].startswith("-") else self._mask(found[0]), text)
        return _NAMED_KEY.sub(self._value, text)

    def _private_key(self, found: re.Match[str]) -> str:
        if not (found["begin"] or found["end"] is not None or found["body"].startswith(_KEY_STARTS)):
            return found[0]
        return (found["begin"] or "") + _KEY_LINE.sub(lambda line: self._mask(line[0]), found["body"])

    def _value(self, found: re.Match[str]) -> str:
        return found[0] if _NO_SECRET.fullmatch(found["value"]) else found["kept"] + self._mask(found["value"])

    def _mask(self, secret: str) -> str:
        return f"<masked:{self._numbers.setdefault(secret, len(self._numbers) + 1)}>"


def _secret_values(path: str, text: str, executable: bool) -> re.Pattern[str] | None:
    """The pattern of the values that are masked in this file because of its name."""
    if not sensitive.has_secret_name(path) or sensitive.is_code(path):
        return None
    runs = executable or text.startswith("#!") or sensitive.is_playbook(path, text)
    return _ANY_VALUE if sensitive.holds_only_credentials(path) and not runs else _NAMED_VALUE


def hidden_commands(path: str, text: str, executable: bool = False) -> Iterator[str]:
    """The parts of a file that `Masks.file` masks, although they may be commands and not secrets."""
    values = _secret_values(path, text, executable)
    if values is None:
        return
    is_json, is_netrc = (values is _ANY_VALUE and path.lower().endswith(end) for end in (".json", ".netrc"))
    # In these formats a secret has a name, so a line without one is something else.
    needs_name = values is _ANY_VALUE and re.search(r"(?i)\.(env(\.[^/]*)?|ya?ml|toml|ini)$", path)
    for found in (_JSON_VALUE if is_json else values).finditer(_PEM_TEXT.sub("", text)):
        name, value = found["name"], found["value"]
        if name and _NAMES_A_COMMAND.search(name) and value.strip("\"'") not in ("true", "false", "null"):
            yield found[0]
        elif (
            _NO_SECRET.fullmatch(value)
            or re.fullmatch(r"#.*|\w+=", value)
            or (is_netrc and _NETRC_LINE.fullmatch(value))
        ):
            continue
        elif (needs_name and not name) or not _is_inert(value, found[0]):
            yield found[0]


def _is_inert(value: str, line: str) -> bool:
    """A shell runs the second word of `A=b c`, so there plain words need quotes."""
    plain = "=" not in line and re.fullmatch(_PLAIN_WORDS, value, re.ASCII)
    return bool(plain or _INERT.fullmatch(value)) and not sensitive.is_code(value.strip("\"',"))


def as_text(data: bytes) -> bytes | None:
    """The file in a form that git takes for text, or None if it is binary."""
    if b"\0" not in data[:_SNIFFED_BYTES]:
        return data
    readable = len(data.decode(errors="ignore").encode().translate(None, _CONTROL_BYTES))
    if readable >= len(data) * 7 / 8 and not data.startswith(_BINARY_STARTS):
        return data.replace(b"\0", "␀".encode())
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        with suppress(UnicodeError):
            return None if "\0" in (text := data.decode("utf-16")) else text.encode()
    return None


def is_program(start: bytes) -> bool:
    return start.startswith(_PROGRAM_STARTS)


def is_harmless(path: str, program: bool) -> bool:
    """Media, data and files of credentials, none of which is run."""
    return not program and bool(_DATA.search(path) or sensitive.holds_only_credentials(path))
