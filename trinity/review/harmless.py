"""Which files can be shown as text, and which a review can pass without. Any other file stops the pass."""

from __future__ import annotations

import re
from contextlib import suppress

from trinity import sensitive

_PICTURES = "png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd"
_SOUND_AND_VIDEO = "mp[34]|m4[av]|wav|og[gv]|opus|flac|aac|mov|avi|mkv|webm"
_FONTS_AND_DOCUMENTS = "woff2?|[ot]tf|ttc|eot|pdf|docx|xlsx|pptx|od[tsp]"
_RAW_DATA = "csv|tsv|jsonl|log|parquet|arrow|feather|avro|orc|np[yz]|h5|hdf5|safetensors|sqlite3?|db|mo|bin|dat"
_COMPRESSED_DATA = rf"({_RAW_DATA}|txt|json|xml)\.(gz|bz2|xz|zst)"
_DATA = re.compile(rf"(?i)\.({_PICTURES}|{_SOUND_AND_VIDEO}|{_FONTS_AND_DOCUMENTS}|{_RAW_DATA}|{_COMPRESSED_DATA})\Z")
# How a script starts, and a program for Linux, macOS or Windows.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90")
# How binary formats start that may be mostly text: SQLite, PDF, gettext and git-crypt.
_BINARY_STARTS = (b"SQLite format 3\0", b"%PDF-", b"\xde\x12\x04\x95", b"\0GITCRYPT\0")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\f\r\x1b"))
_SNIFFED_BYTES = 8000  # git takes a file for binary if it has a NUL this near its start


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
