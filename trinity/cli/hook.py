"""`hook`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence

from trinity import errors
from trinity.admin import hooks
from trinity.admin.hooks import HookState
from trinity.app import App
from trinity.cli import arguments
from trinity.cli.arguments import Parser
from trinity.cli.mcp import own_command
from trinity.cli.output import print_json, print_text
from trinity.config import paths
from trinity.errors import TrinityError
from trinity.git import repository
from trinity.git.hooks import outgoing

_SAID = {
    HookState.INSTALLED: "Installed {path}. Each {action} is now reviewed; `git {action} --no-verify` skips that.",
    HookState.UPDATED: "Updated {path}.",
    HookState.UNCHANGED: "{path} is installed already.",
    HookState.REMOVED: "Removed {path}.",
    HookState.ABSENT: "There is no {path}.",
}


def run_hook(argv: list[str]) -> int:
    parser = Parser(
        "hook install|remove|run pre-commit|pre-push [--providers A,B | --preset NAME]",
        "Have a panel review each commit or push, and stop it unless the review passes.\n"
        "A hook that is there is never replaced: call `trinity hook run NAME` from it.",
        "trinity hook install pre-push --providers codex",
        bus=False,
    )
    parser.add_argument("verb", choices=("install", "remove", "run"), help="run is what the hook itself calls")
    parser.add_argument("name", choices=hooks.NAMES, help="pre-commit reviews what is staged, pre-push the new commits")
    parser.add_argument("--providers", type=arguments.names, default=(), metavar="A,B", help="default: as for `review`")
    parser.add_argument("--preset", metavar="NAME", help="a preset's members")
    args = parser.parse_args(argv)
    root = repository.top(paths.start_dir())
    if root is None:
        raise TrinityError(f"{paths.start_dir()} is not in a git repository, so it has no hooks.")
    options = [f"--providers={','.join(args.providers)}"] * bool(args.providers)
    options += [f"--preset={args.preset}"] * bool(args.preset)
    action = args.name.removeprefix("pre-")
    if args.verb == "run":
        return _run(root, action, [*options, *["--json"] * args.json])
    if args.verb == "install" and options:
        from trinity.flows.panel import members  # slow to load, like all that reviews

        with App(None) as context:  # a wrong name would otherwise stop every commit
            members.choose(context, args.providers, args.preset)
    hook = (
        hooks.remove(root, args.name)
        if args.verb == "remove"
        else hooks.install(root, args.name, own_command(), options)
    )
    if args.json:
        print_json({"hook": args.name, "path": hook.path, "state": hook.state.value})
        return errors.DONE
    print_text(_SAID[hook.state].format(path=hook.path, action=action))
    if hook.state is HookState.INSTALLED and not hooks.is_private(root, hook.path):
        print_text("core.hooksPath names that folder, so the hook also runs wherever else the folder is used.")
    return errors.DONE


def _run(root: str, action: str, options: Sequence[str]) -> int:
    """Review each change in turn, and stop at the first that does not pass."""
    from trinity.cli.review import run_review
    from trinity.flows.panel.request import EmptyChangeError

    advice = f"`git {action} --no-verify` skips the review."
    for change in [["--staged"]] if action == "commit" else _pushed(root):
        try:
            code = run_review([*change, *options])
        except EmptyChangeError:
            continue
        except TrinityError as error:
            raise TrinityError(f"{error} {advice}", error.private) from None
        if code != errors.DONE:
            dismiss = "`trinity dismiss FINDING --why TEXT` rejects a finding, and " * (code == errors.FAILED)
            print(f"trinity: The {action} was stopped. {dismiss}{advice}", file=sys.stderr)
            return code
    return errors.DONE


def _pushed(root: str) -> Iterator[list[str]]:
    """The options of a review for each branch or tag that brings new commits."""
    from trinity.changes.freeze import FROM_START

    seen = set()
    for name, pushed, replaced in _updates():
        new = None if name.startswith("refs/notes/") else outgoing(root, pushed, replaced)
        if new and new.head not in seen:
            seen.add(new.head)
            # By its name where that is possible, since earlier findings are kept for each branch.
            head = name.removeprefix("refs/heads/")
            head = head if repository.find(root, head) == new.head else new.head
            yield [f"--base={new.base or FROM_START}", f"--head={head}"]


def _updates() -> list[tuple[str, str, str | None]]:
    """For each ref that is pushed: its name here, its commit, and the commit that the remote has for it."""
    rows = [] if sys.stdin.isatty() else os.fsdecode(sys.stdin.buffer.read()).split("\n")
    fields = [row.rsplit(" ", 3) for row in rows if row.strip()]
    if any(len(each) != 4 for each in fields):
        raise TrinityError("A pre-push hook reads git's list of refs on stdin, and this is something else.")
    if fields or not (os.environ.get("PRE_COMMIT") or sys.stdin.isatty()):
        return [(name, pushed, replaced) for name, pushed, _, replaced in fields]
    # pre-commit has read the list itself, and passes on one ref. A run by hand has none.
    name = os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
    return [(name, os.environ.get("PRE_COMMIT_TO_REF") or name, os.environ.get("PRE_COMMIT_FROM_REF"))]
