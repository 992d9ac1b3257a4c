"""The files without whose contents a review can still pass. Any other that is not shown stops the pass."""

from __future__ import annotations

import re

from trinity import sensitive

_PICTURES = "png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd"
_SOUND_AND_VIDEO = "mp[34]|m4[av]|wav|og[gv]|opus|flac|aac|mov|avi|mkv|webm"
_FONTS_AND_DOCUMENTS = "woff2?|[ot]tf|ttc|eot|pdf|docx|xlsx|pptx|od[tsp]"
_RAW_DATA = "csv|tsv|jsonl|log|parquet|arrow|feather|avro|safetensors|sqlite3?|db|mo|bin|dat"
_DATA = re.compile(rf"(?i)\.({_PICTURES}|{_SOUND_AND_VIDEO}|{_FONTS_AND_DOCUMENTS}|{_RAW_DATA})\Z")
# How a script starts, and a program for Linux, macOS or Windows.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90")


def is_program(start: bytes) -> bool:
    return start.startswith(_PROGRAM_STARTS)


def is_harmless(path: str, program: bool) -> bool:
    """Media, data and files of credentials, none of which is run."""
    return not program and bool(_DATA.search(path) or sensitive.holds_only_credentials(path))
