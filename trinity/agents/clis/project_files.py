"""Finding the files of a project that a CLI would obey unasked: its settings, and its instructions."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache

from trinity import limits
from trinity.agents.clis.event import Event
from trinity.config import jsonfile, paths
from trinity.errors import ConfigError

# What a `.env` file can set to make Node, git or a shell run other code, or send requests elsewhere.
STEERING_VARIABLES = (
    r"(?i:(https?|all)_proxy)",
    r"NODE_(OPTIONS|PATH|TLS_\w+|EXTRA_CA_CERTS)",
    r"(LD|DYLD|GIT|SSL_CERT|OPENSSL|XDG|RIPGREP|OTEL)_\w+",
    r"BASH_ENV|ZDOTDIR|SHELL|PATH|SANDBOX(_\w+)?|BUILD_SANDBOX|SEATBELT_PROFILE",
)
_INERT = (".DS_Store", ".gitkeep", ".gitignore")
# qwen takes them as one argument, and Linux refuses one of 128 KiB.
_INSTRUCTION_BYTES = 100_000


def folders(cwd: str) -> Iterator[str]:
    """`cwd` and the folders above it, where the CLIs also look. Home and what is above it are the user's."""
    cwd, home = os.path.realpath(cwd), paths.home()
    while os.path.commonpath((cwd, home)) != cwd:
        yield cwd
        cwd = os.path.dirname(cwd)


def obeyed(cwd: str, files: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, str, object]]:
    """The path, the key and the value of each setting that `files` describes."""
    listing = cache(_listing)
    for folder in folders(cwd):
        for pattern, keys in files.items():
            for path in sorted(filter(os.path.isfile, _named(folder, pattern.split("/"), listing))):
                for key, value in _settings(path, keys).items():
                    yield path, key, value


def _listing(folder: str) -> dict[str, str] | None:
    """Each name in a folder, and that name without its case. None if the folder cannot be listed."""
    try:
        return {name: name.casefold() for name in os.listdir(folder) if name not in _INERT}
    except OSError:
        return None


def _named(folder: str, parts: list[str], listing: Callable[[str], dict[str, str] | None]) -> Iterator[str]:
    """The paths that fit a glob pattern in any case, since on macOS a CLI opens them in any case."""
    if not parts:
        yield folder
    elif parts[0] == "**":
        for below, _, _ in os.walk(folder):
            yield from _named(below, parts[1:], listing)
    else:
        names, pattern = listing(folder), parts[0].casefold()
        fitting = parts[:1] if names is None else [name for name in names if fnmatchcase(names[name], pattern)]
        for name in fitting:
            yield from _named(os.path.join(folder, name), parts[1:], listing)


def _settings(path: str, keys: tuple[str, ...]) -> Mapping[str, object]:
    try:
        with open(path, encoding="utf-8", errors="backslashreplace") as file:
            text = file.read(limits.INPUT_BYTES)
    except OSError:
        return {}  # the CLI cannot read it either
    if keys and len(text) < limits.INPUT_BYTES:
        if path.casefold().endswith(".env"):
            return _variables(text, keys)
        if path.casefold().endswith(".md"):
            return {"": text} if _in_front_matter(text, keys) else {}
        try:
            return _json_keys(jsonfile.parse(path, text.lstrip("\ufeff").strip() or "{}"), keys)
        except ConfigError:
            pass  # The CLI may read what we cannot, such as comments. Then the whole file counts.
    return {"": text}


def _variables(text: str, patterns: tuple[str, ...]) -> dict[str, list[str]]:
    """Only the variables that count, since the rest of a `.env` file is secrets that change."""
    lines = "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))
    found: dict[str, list[str]] = {}
    for match in re.finditer(rf"(?<![\w.-])(?P<name>{'|'.join(patterns)})(?=\s*[=:]\s*(?P<value>.*))", lines):
        found.setdefault(match["name"], []).append(match["value"])
    return found


def _in_front_matter(text: str, keys: tuple[str, ...]) -> bool:
    head = re.split(r"\n---\r?\n", text.lstrip("\ufeff").lstrip(), maxsplit=1)[0]
    # YAML can also spell a key with escapes.
    return head.startswith("---") and bool(re.search(rf"""\b({"|".join(keys)})["']?\s*:|\\[xuU]""", head))


def _json_keys(settings: object, keys: tuple[str, ...]) -> dict[str, object]:
    found = {}
    for key in keys:
        setting = Event(settings)
        for part in key.split("."):
            setting = setting[part]
        if setting:
            found[key] = setting.value
    return found


def instruction_files(cwd: str, *names: str) -> list[str]:
    """The files with these names and those that they import with `@path`, outermost first."""
    found: list[str] = []
    for folder in reversed(list(folders(cwd))):
        waiting = [os.path.join(folder, name) for name in names]
        inside = os.path.join(os.path.realpath(folder), "")
        while waiting:
            path = os.path.realpath(waiting.pop(0))
            # A link or an import must not send the model a file from outside the project.
            if path.startswith(inside) and os.path.isfile(path) and path not in found:
                found.append(path)
                imports = re.findall(r"(?<!\S)@([\w./-]+\.md)\b", _read(path))
                waiting += [os.path.join(os.path.dirname(path), name) for name in imports]
    return found


def instructions(cwd: str, *names: str) -> str:
    whole = "\n\n".join(
        f"Project instructions, from {path}:\n\n{_read(path)}" for path in instruction_files(cwd, *names)
    )
    return whole.encode(errors="replace")[:_INSTRUCTION_BYTES].decode(errors="ignore").replace("\0", "")


def _read(path: str) -> str:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_INSTRUCTION_BYTES)
    return ""
