"""The options that every command which runs an agent takes."""

from __future__ import annotations

import argparse

from trinity.cli.arguments import Parser
from trinity.model import Access, Budget, Terms, new_id


def add(parser: Parser, allow: bool = True) -> None:
    """Reviewers only read, so a command that runs only those takes no `--allow`."""
    if allow:
        parser.add_argument(
            "--allow", action="append", type=_word, metavar="CMD", help="it may also run commands that start with CMD"
        )
    parser.add_argument("--model", type=_word, metavar="M", help="the model; AGENT@MODEL names both")
    parser.add_argument("--effort", type=_word, metavar="E", help="how hard it thinks, in its CLI's words")
    parser.add_argument("--budget", type=budget, metavar="5usd|200k", help="dollars or tokens, for the whole call")
    parser.add_argument(
        "--on-quota", type=_word, metavar="wait|AGENT", help="wait for the limit to reset, or hand the work over"
    )


def terms(args: argparse.Namespace) -> Terms:
    """From the options that `add` adds, and `--access` and `--timeout` if the command has them."""
    given = vars(args)
    asked = Terms(
        access=Access(args.access) if given.get("access") else None,
        timeout=given.get("timeout"),
        model=args.model,
        effort=args.effort,
        allow=tuple(dict.fromkeys(given.get("allow") or ())),
        budget=args.budget,
        budget_id=new_id() if args.budget else None,
        on_quota=args.on_quota,
    )
    if asked.allow:
        from trinity.engine.asking import check_asked  # few calls need it

        check_asked(asked)
    return asked


def budget(word: str) -> Budget:
    from trinity.config.budget import parse  # few calls need it

    try:
        return parse(word)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _word(word: str) -> str:
    if not word.strip() or not word.isprintable() or len(word) > 1000:
        raise argparse.ArgumentTypeError("expected one line of up to 1000 characters")
    return word.strip()
