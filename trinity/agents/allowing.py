"""The commands that `--allow` names, and the commands that they cover. No I/O."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence

from trinity.text import one_line

# A shell gives these a meaning, and so do some of the CLIs' rules: `*` and `?` would match anything.
_SPECIAL = r"[;&|<>`$()*?,#\\]"
# Words in which a shell would find nothing to run and no variable.
_COMMAND = r"""(?:[^;&|<>`$()\\#'"\n\r]|'[^'\n]*'|"[^"`$\\\n]*")+"""
_LONGEST = 1000
_LONGEST_LINE = 10_000
MOST = 100
# An agent finds the commands that it is allowed here, one a line.
VARIABLE = "TRINITY_ALLOW"


def problem(command: str) -> str | None:
    """Why `command` cannot be allowed."""
    shown = one_line(command, 80)
    if not command.strip() or not command.isprintable() or len(command) > _LONGEST:
        return f"{shown!r} cannot be allowed: a command is one line of 1 to {_LONGEST} characters"
    if found := re.search(_SPECIAL, command):
        return f"`{shown}` cannot be allowed, as it has `{found[0]}`: give the first words of each command by itself"
    return None if any(_words(command)) else f"`{shown}` cannot be allowed: it has an open quote, or no words"


def covers(allowed: Iterable[str], command: str) -> bool:
    """Whether `command` is one command, with no redirection or substitution, that starts as an allowed one does."""
    words = _words(command) if re.fullmatch(_COMMAND, command) else []
    return any(start and words[: len(start)] == start for start in map(_words, allowed))


def permits(allowed: Sequence[str], line: str) -> bool:
    """Whether a shell would run only covered commands for `line`. It may join them, and merge their output streams."""
    commands = _joined(line)
    return bool(commands) and all(covers(allowed, command) for command in commands)


def is_plain(allowed: Sequence[str], line: str) -> bool:
    """Whether `line` only joins commands, and sets no variable for one unless that is how it is allowed."""
    commands = _joined(line)
    return bool(commands) and all(covers(allowed, each) or "=" not in "".join(each.split()[:1]) for each in commands)


def _joined(line: str) -> list[str]:
    """The commands of a line. Empty if a shell would do more than run them, and join their streams."""
    pattern = re.compile(rf"({_COMMAND})(?:(?<= )2>&1 *)?(?:&&|\|\|?|;|(?P<last>\Z))")
    commands, position = [], 0
    while len(line) <= _LONGEST_LINE and (found := pattern.match(line, position)):
        commands.append(found[1])
        if found["last"] is not None:
            return commands
        position = found.end()
    return []


def parts(line: str, whole: bool = False) -> tuple[str, ...]:
    """What has to be allowed for a shell to run `line`: each of its commands, up to its first special word.

    With `whole`, a command that has such a word is left out.
    """
    if re.search(r"`|[$<>]\(|<<", line):  # no rule allows a substitution, and a here-document is no list of commands
        return ()
    word = r"""(?:[^\s;&|'"]|(?<=[<>])&|'[^']*'|"[^"]*")+"""
    found = []
    for command in re.findall(rf"{word}(?:[ \t]+{word})*", line[:_LONGEST_LINE].replace(" 2>&1", " ")):
        plain: list[str] = []
        for each in re.findall(word, command):
            if problem(each):
                break
            plain.append(each)
        found.append("" if whole and problem(command) else " ".join(plain))
    return tuple(dict.fromkeys(each for each in found if not problem(each)))


def options(lines: Iterable[str], allowed: Sequence[str] = ()) -> str:
    """The `--allow` options, beyond `allowed`, that would permit these lines, quoted for a shell. It may be empty."""
    needed = dict.fromkeys(part for line in lines for part in parts(line))
    commands = [command for command in needed if not covers(allowed, command)]
    return " ".join(f"--allow {shlex.quote(command)}" for command in commands)


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return []
