"""Parsing a command's arguments, so that a task stays text whatever it starts with."""

from __future__ import annotations

import argparse
import sys
from typing import NoReturn

from trinity import limits
from trinity.errors import TrinityError

# Put before a word that argparse must not read as an option. No real argument can hold it.
_SHIELD = "\0"


class Parser(argparse.ArgumentParser):
    def __init__(self, usage: str, description: str, example: str, bus: bool = True) -> None:
        super().__init__(
            prog=f"trinity {usage.split()[0]}",
            usage=f"trinity {usage}",
            description=description,
            epilog=f"example:\n  {example}",
            allow_abbrev=False,
            # Without a width argparse loads shutil to ask for one, which is a tenth of our start-up.
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100),
        )
        self.add_argument("--json", action="store_true", help="print JSON")
        if bus:
            self.add_argument("--db", metavar="FILE", help="the bus (default: bus.db in TRINITY_HOME)")

    def error(self, message: str) -> NoReturn:
        raise TrinityError(f"{message.replace(_SHIELD, '')}. See `{self.prog} --help`.")

    def text_argument(self, name: str, help: str, nargs: str | None = None) -> None:
        self.add_argument(name, help=help, nargs=nargs, type=lambda word: word.removeprefix(_SHIELD))

    def parse_with_text(self, argv: list[str]) -> argparse.Namespace:
        """Parse a command that has a `text_argument`. Only a word that names an option is one."""
        end = argv.index("--") if "--" in argv else len(argv)

        def is_text(word: str) -> bool:
            action = self._option_string_actions.get(word.partition("=")[0])
            return action is None or ("=" in word and (action.nargs == 0 or "\n" in word))

        words = [_SHIELD + word if word.startswith("-") and is_text(word) else word for word in argv[:end]]
        words += [_SHIELD + word if word.startswith("-") else word for word in argv[end + 1 :]]
        return self.parse_intermixed_args(words)


def task_text(word: str) -> str:
    """A task as it was given, or from stdin for `-`."""
    if word != "-":
        return word
    data = sys.stdin.buffer.read(limits.INPUT_BYTES + 4) if sys.stdin else b""
    # The flow refuses what is too long or is not UTF-8.
    return data.decode("utf-8-sig", "replace" if len(data) > limits.INPUT_BYTES else "surrogateescape")


def seconds(word: str) -> float:
    """A wait's limit. Zero means one look."""
    try:
        if 0 <= float(word) <= limits.TIMEOUT_SECONDS:
            return float(word)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds, up to 30 days, not {word[:40]}")


def deadline(word: str) -> float:
    if not seconds(word):
        raise argparse.ArgumentTypeError("a deadline must be more than 0 seconds")
    return seconds(word)


def count(word: str) -> int:
    if not (word.isdecimal() and len(word) < 10 and int(word) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {word[:40]}")
    return int(word)
