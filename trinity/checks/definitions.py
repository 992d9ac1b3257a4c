"""What defines a check, so that an agent cannot pass by rewriting it.

The tests that a check runs are not part of it: agents are meant to edit those, and reviewers read the edits.
"""

from __future__ import annotations

import hashlib
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from trinity.checks.detect import MAKEFILES, PYTEST_SETTINGS, package_scripts, text_of

_SHELLS = ("sh", "bash", "zsh", "dash", "source", ".")
_INTERPRETER = r"python[\d.]*|node|ruby|perl|php|deno|bun"
_CHECKING_SCRIPT = r"check|verif|test|lint|valid|\bci\b"
_TEST_FILE = r"tests?[._]|.*[._]test\."
# A name in a Makefile's list of source files.
_SOURCE_FILE = r" +[\w/-]+\.(?:[cho]|cc|cpp|hpp|py|js|ts|go|rs|java)\b(?![./-])"
_PREFIXES = ("env", "time", "exec", "timeout", "nice", "uv", "poetry", "run", "npx", "if", "then", "do", "!")
_RUNNER_FILES = {"just": ("justfile", "Justfile"), "tox": ("tox.ini",), "nox": ("noxfile.py",), "rake": ("Rakefile",)}
_WORD = r"[\w./:-]*\w"


class _Growing(NamedTuple):
    """A file of which `fixed` must not change, and whose `parts` must stay but may be added to."""

    fixed: object
    parts: Iterable[str]


def fingerprints(command: str, folder: str) -> set[tuple[str, str]]:
    """The path and a digest of each part in what `command` does. If one goes missing, the check was rewritten."""
    found: set[tuple[str, str]] = set()
    pending = [(command, folder)]
    seen: set[tuple[str, str]] = set()
    while pending and len(seen) < 200:
        if (item := pending.pop()) not in seen:
            seen.add(item)
            for path, counts, scripts in _defined_by(*item):
                parts = (counts.fixed, *counts.parts) if isinstance(counts, _Growing) else (counts,)
                found.update((os.path.normpath(path), _digest(part)) for part in parts)
                pending += [(script, os.path.dirname(path) if _has_own_folder(path) else item[1]) for script in scripts]
    return found


def _digest(part: object) -> str:
    return hashlib.sha256(ascii(part).encode()).hexdigest()[:16]


def _has_own_folder(path: str) -> bool:
    return os.path.basename(path) in (*MAKEFILES, "package.json")


def _defined_by(script: str, folder: str) -> Iterator[tuple[str, object, Iterable[str]]]:
    """For each file that a shell script relies on: its path, what of it counts, and the scripts that this runs."""
    for program, *args in _simple_commands(script):
        name = os.path.basename(program)
        operands = [arg for arg in args if not arg.startswith("-") and "=" not in arg]
        if name == "cd" and operands:
            folder = os.path.join(folder, operands[0])
        elif name in ("make", "gmake", "$(MAKE)"):
            yield from _make(args, folder)
        elif name in ("npm", "pnpm", "yarn"):
            wanted = {f"{stage}{'test' if each == 't' else each}" for each in operands for stage in ("", "pre", "post")}
            scripts = _reached(wanted, package_scripts(folder))
            yield os.path.join(folder, "package.json"), sorted(scripts.items()), scripts.values()
            yield os.path.join(folder, ".npmrc"), text_of(folder, ".npmrc"), ()
        elif "pytest" in (name, *operands[:1]):
            for file, header in PYTEST_SETTINGS:
                yield os.path.join(folder, file), _sections(text_of(folder, file), header), ()
            yield os.path.join(folder, "pytest.py"), text_of(folder, "pytest.py"), ()
        elif name in _SHELLS and "-c" in args[:-1]:
            yield from _defined_by(args[args.index("-c") + 1], folder)
        elif name in _SHELLS and operands:
            yield _script(folder, operands[0])
        elif re.fullmatch(_INTERPRETER, name):
            # `python app.py` runs the work, and `python check.py` judges it.
            if operands and not {"-c", "-e", "-m"} & set(args) and re.search(_CHECKING_SCRIPT, operands[0].lower()):
                text = text_of(folder, operands[0])
                is_tests = text and re.match(_TEST_FILE, os.path.basename(operands[0]))
                counts = _Growing(True, map(str.strip, text.splitlines())) if text and is_tests else text
                yield os.path.join(folder, operands[0]), counts, ()
        elif "/" in program and not os.path.isabs(program):
            yield _script(folder, program)
        for file in _RUNNER_FILES.get(name, ()):
            yield os.path.join(folder, file), text_of(folder, file), ()


def _script(folder: str, name: str) -> tuple[str, object, Iterable[str]]:
    text = text_of(folder, name)
    if text and "\0" in text:  # a program that the check has built
        text = None
    return os.path.join(folder, name), text, [text] if text and len(text) < 100_000 else []


def _simple_commands(script: str) -> Iterator[list[str]]:
    for row in script.replace("\\\n", " ").splitlines():
        reader = shlex.shlex(row.lstrip("\t @+-"), posix=True, punctuation_chars=";&|")
        reader.whitespace_split = True
        try:
            words = list(reader)
        except ValueError:
            words = row.split()
        command: list[str] = []
        for word in (*words, ";"):
            if not word.strip(";&|"):
                yield from [command] if command else []
                command = []
            elif command or not (word in _PREFIXES or re.fullmatch(r"\w+=.*|\d+\w?|-.*", word)):
                command.append(word)


def _reached(names: set[str], texts: Mapping[str, str]) -> dict[str, str]:
    """The entries of `texts` that `names` name, and those that these mention in turn."""
    found: dict[str, str] = {}
    pending = list(names)
    while pending:
        if (name := pending.pop()) in texts and name not in found:
            found[name] = texts[name]
            pending += [part for word in re.findall(_WORD, texts[name]) for part in (word, *word.split(":"))]
    return found


def _sections(text: str | None, header: str) -> object:
    if text is None or not header:
        return text
    return [each.strip() for each in re.split(r"(?m)^(?=\[)", text) if each.startswith(header)] or None


def _make(args: list[str], folder: str) -> Iterator[tuple[str, object, Iterable[str]]]:
    options = dict(zip(args, args[1:]))
    folder = os.path.join(folder, options.get("-C", ""))
    goals = {arg for arg in args if re.fullmatch(_WORD, arg) and arg[0] != "-"} - {options.get("-C"), options.get("-f")}
    for name in (options["-f"],) if "-f" in options else MAKEFILES:
        text = text_of(folder, name)
        blocks = _needed(text, goals, name) if text is not None else None
        recipes = [row for block in blocks or () for row in block.splitlines() if row.startswith("\t")]
        recipes += [block.partition(";")[2] for block in blocks or ()]
        # make does nothing for a goal that exists as a file, unless it is phony.
        files = (goal for goal in goals if os.path.lexists(os.path.join(folder, goal)))
        masked = sorted(goal for goal in files if text and not _phony(text, goal))
        rows = [row for block in blocks or () for row in block.splitlines()]
        fixed = [row if row.startswith("\t") or ";" in row else re.sub(_SOURCE_FILE, "", row) for row in rows]
        sources = (each for row in rows for each in re.findall(_SOURCE_FILE, row))
        yield os.path.join(folder, name), _Growing((text is None, fixed, masked), map(str.strip, sources)), recipes
        for included in re.findall(r"(?m)^-?include +(.+)", text or ""):
            yield from ((os.path.join(folder, each), text_of(folder, each), ()) for each in included.split())


def _phony(makefile: str, goal: str) -> bool:
    return any(goal in row.split() for row in re.findall(r"(?m)^\.PHONY *:(.*)", makefile))


def _needed(makefile: str, goals: set[str], name: str) -> list[str]:
    """A Makefile, less its comments and the plain rules that `goals` cannot lead to."""
    rows = (row.rstrip() for row in makefile.replace("\\\n", " ").splitlines())
    kept = "\n".join(row for row in rows if row and not row.startswith(("#", ".PHONY")))
    blocks = re.split(r"\n(?!\t)", kept)
    targets = [found[1] if (found := re.match(r"(\w[\w./-]*) *:(?![:=])", block)) else "" for block in blocks]
    rules: dict[str, str] = {}
    for target, block in zip(targets, blocks):
        rules[target] = f"{rules.get(target, '')}\n{block}"
    needed = _reached({"", name, *(goals or [next(filter(None, targets), "")])}, rules)
    return [block for target, block in zip(targets, blocks) if target in needed]
