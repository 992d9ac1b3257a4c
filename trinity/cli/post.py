"""`--post`, for `review`, `gate` and `synthesize`. What it says goes to stderr, so that stdout stays the report."""

from __future__ import annotations

import shlex
import sys
from argparse import Namespace
from collections.abc import Callable

from trinity import TYPE_CHECKING, errors
from trinity.bus.store import Bus
from trinity.cli.arguments import Parser
from trinity.config import paths
from trinity.errors import TrinityError
from trinity.text import one_line

if TYPE_CHECKING:  # posting loads the whole gate, so only a call with `--post` imports it
    from trinity.flows.posting import Post
    from trinity.git.github import PullRequest


def add_option(parser: Parser) -> None:
    parser.add_argument("--post", action="store_true", help="publish the findings as one pull-request review")


def target(args: Namespace, cwd: str | None) -> PullRequest | None:
    """The pull request that `--post` is to go to. Call it before any reviewer runs."""
    if not args.post:
        return None
    if not args.pr:
        raise TrinityError("--post needs --pr, to say which pull request gets the review.")
    if getattr(args, "start", False) and not args.wait:
        raise TrinityError("--post does not go with --start, since it is this call that posts. Leave one out.")
    from trinity.flows import posting

    return posting.check(paths.allowed_cwd(cwd or paths.start_dir()), args.pr)


def review(folder: str, code: int, pull: PullRequest | None = None) -> int:
    """Post a review whose exit code is `code`, and return the command's."""
    from trinity.flows import posting

    return _said(
        lambda: posting.post(folder, pull.folder if pull else paths.start_dir()), code, folder if pull else None
    )


def gate(bus: Bus, task_id: str, code: int, pull: PullRequest) -> int:
    from trinity.flows import posting
    from trinity.flows.gate import report

    found = report.gate_of(bus, task_id)
    panel = found.gate.rounds[0].panel if found and code != errors.STILL_RUNNING else None
    return _said(lambda: posting.post_gate(bus, task_id, pull), code, panel.directory if panel else None)


def _said(publish: Callable[[], Post], code: int, folder: str | None) -> int:
    sys.stdout.flush()
    try:
        url, made, on_lines, in_body = publish()
        said = f"Posted {url} (findings on lines: {on_lines}, in its body: {in_body})."
        said = said if made else f"Nothing new to post on {url}."
    except TrinityError as error:
        later = f" `trinity synthesize {shlex.quote(folder)} --post` posts it later." if folder else ""
        said, code = f"{error}{later}", code if code == errors.STILL_RUNNING else errors.REFUSED
    print(f"trinity: {one_line(said, 2000)}", file=sys.stderr)
    return code
