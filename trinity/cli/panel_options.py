"""The options that every command with reviewers takes. zc loads this module for any call, so it imports little."""

from __future__ import annotations

from trinity.cli.arguments import Parser

NAMES = ("exclude", "confirm")


def add(parser: Parser) -> None:
    parser.add_argument(
        "--exclude", action="append", metavar="PATTERN", help="leave these files out of the review (repeatable)"
    )
    parser.add_argument(
        "--confirm", action="store_true", help="put a blocking finding that one reviewer raised alone to another"
    )
