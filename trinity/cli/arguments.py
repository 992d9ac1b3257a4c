"""Parsing a command's arguments, so that a task stays text whatever it starts with."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable
from contextlib import suppress

from trinity import limits
from trinity.errors import TrinityError
from trinity.hints import Any, NoReturn

# Put before a word that argparse must not read as an option. No real argument can hold it.
_SHIELD = "\0"


class _Store(argparse.Action):
    """Where argparse would keep an option's last value, lists of names add up and any other repeat is refused."""

    _given_to: argparse.Namespace | None = None

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, option: str | None = None
    ) -> None:
        if option and self._given_to is namespace:
            earlier = getattr(namespace, self.dest)
            if self.type is names:
                value = earlier + value
            elif value != earlier:
                raise argparse.ArgumentError(self, "it is given twice, and takes one value")
        self._given_to = namespace
        setattr(namespace, self.dest, value)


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
        for action in (None, "store"):
            self.register("action", action, _Store)
        self.add_argument("--json", action="store_true", help="print JSON")
        if bus:
            self.add_argument(
                "--db", metavar="BUS", help="a file or a postgresql:// URL (default: bus.db in TRINITY_HOME)"
            )
            self.add_argument("--agents", metavar="FILE", help="agents (default: ./agents.local.json)")
            self.add_argument("--routes", metavar="FILE", help="routes (default: built in)")

    def error(self, message: str) -> NoReturn:
        raise TrinityError(f"{message.replace(_SHIELD, '')}. See `{self.prog} --help`.")

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return _unless_forced_by_a_task(super().parse_args(args, namespace))

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return _unless_forced_by_a_task(super().parse_intermixed_args(args, namespace))

    def text_argument(self, name: str, help: str, nargs: str | None = None) -> None:
        self.add_argument(name, help=help, nargs=nargs, type=lambda word: word.removeprefix(_SHIELD))

    def parse_with_text(
        self, argv: list[str], fits: Callable[[argparse.Namespace], bool] = lambda _: True
    ) -> argparse.Namespace:
        """Parse a command that has a `text_argument`. A word that names none of its options is text.

        A word such as `--db=a b` may be either. It is text if the command then `fits` together.
        """
        end = argv.index("--") if "--" in argv else len(argv)
        options = self._option_string_actions

        def parse(is_text: Callable[[str], bool]) -> argparse.Namespace:
            shielded = (word.startswith("-") and (n > end or is_text(word)) for n, word in enumerate(argv))
            words = [_SHIELD + word if shield else word for word, shield in zip(argv, shielded)]
            parsed: argparse.Namespace = self.parse_intermixed_args(words[:end] + words[end + 1 :])
            return parsed

        def no_option(word: str) -> bool:
            action = options.get(word.partition("=")[0])
            return action is None or ("=" in word and action.nargs == 0)

        if any(not no_option(word) and len(word.split()) > 1 for word in argv[:end]):
            with suppress(TrinityError):
                if fits(args := parse(lambda word: no_option(word) or len(word.split()) > 1)):
                    return args
        return parse(no_option)


def _unless_forced_by_a_task(args: argparse.Namespace) -> argparse.Namespace:
    if getattr(args, "force", False):
        from trinity.runner import rights  # few calls need it

        rights.only_the_user("give --force")
    return args


def task_text(word: str) -> str:
    """A task as it was given, or from stdin for `-`."""
    if word != "-":
        return word
    data = sys.stdin.buffer.read(limits.INPUT_BYTES + 4)
    # `launch.check_prompt` refuses what is too long or is not UTF-8.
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


def period(word: str) -> float:
    """Seconds, from a word such as 90m, 24h or 30d. A bare number is days."""
    found = re.fullmatch(r"(\d{1,4}(?:\.\d+)?)([smhdw]?)", word)
    if not found:
        raise argparse.ArgumentTypeError(f"expected a period such as 24h or 30d, not {word[:40]}")
    return float(found[1]) * {"s": 1, "m": 60, "h": 3600, "w": 604_800}.get(found[2], 86_400)


def names(word: str) -> tuple[str, ...]:
    found = tuple(name.strip() for name in word.split(","))
    if not all(found):
        raise argparse.ArgumentTypeError("expected names with commas between them, as in claude,codex")
    return found


SCOPE_OPTIONS = ("staged", "base", "head", "pr", "scope", "out_dir")


def scope_options(parser: Parser) -> None:
    """Add the options that say what a panel is to review."""
    parser.add_argument("--staged", action="store_true", help="review what is staged")
    parser.add_argument("--base", metavar="REF", help="review the commits since the merge base with REF")
    parser.add_argument("--head", metavar="REF", help="with --base: up to REF (default: HEAD)")
    parser.add_argument("--pr", type=count, metavar="N", help="review a pull request, through gh")
    parser.add_argument(
        "--scope", action="append", metavar="PATH", help="limit the diff to a path (repeat it for more); else a label"
    )
    parser.add_argument("--out-dir", metavar="DIR", help="where the review's folder goes (default: .trinity/reviews)")
