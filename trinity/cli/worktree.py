"""`worktree`."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict

from trinity import errors
from trinity.admin import worktrees
from trinity.app import App
from trinity.changes.worktrees import diffing, lifecycle, repair
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.cli import arguments, reading
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_table, print_text, wants_json
from trinity.engine import launch
from trinity.model import new_id
from trinity.text import one_line, printable

_USAGE = """\
worktree create TASK [--repo DIR] [--agent NAME] [--task-id ID] [--base REF]
       trinity worktree list [--repo DIR]
       trinity worktree diff REF [--base REF] [--stat-only]
       trinity worktree apply REF [--force]
       trinity worktree cleanup REF [--force] [--delete-branch]"""
_OPTIONS = {
    "create": ("repo", "agent", "task_id", "base"),
    "list": ("repo",),
    "diff": ("base", "stat_only"),
    "apply": ("force",),
    "cleanup": ("force", "delete_branch"),
}


def run_worktree(argv: list[str]) -> int:
    parser = Parser(
        _USAGE,
        "Manage the git worktrees in which agents work. A REF is a task's id, a zc instance, a path,\n"
        "or a unique part of a name.",
        "trinity worktree apply 3f9a",
    )
    parser.add_argument("action", choices=list(_OPTIONS))
    parser.text_argument("subject", "the task, or a REF", nargs="?")
    parser.add_argument("--worktree-root", metavar="DIR", help="default: worktrees in TRINITY_HOME")
    parser.add_argument("--repo", metavar="DIR", help="default: here; for list, all")
    parser.add_argument("--agent", metavar="NAME", help="for the branch's name (default: agent)")
    parser.add_argument("--task-id", metavar="ID", help="default: a new one")
    parser.add_argument("--base", metavar="REF", help="where it starts, or what to compare it with")
    parser.add_argument("--stat-only", action="store_true", help="leave the patch out")
    parser.add_argument("--force", action="store_true", help="apply what was not accepted; remove what was not applied")
    parser.add_argument("--delete-branch", action="store_true", help="remove its branch too")
    args = parser.parse_with_text(argv)
    if (args.action == "list") != (args.subject is None):
        parser.error("list takes no argument, and every other action takes one")
    for name in {name for names in _OPTIONS.values() for name in names} - set(_OPTIONS[args.action]):
        if getattr(args, name):
            parser.error(f"--{name.replace('_', '-')} does not go with {args.action}")
    index = WorktreeIndex(args.worktree_root)
    if args.action in ("create", "list"):
        (_create if args.action == "create" else _list)(index, args)
        return errors.DONE
    with App(reading.bus(args.db) if args.action == "diff" else args.db) as context:
        record = worktrees.find(context, index, args.subject, of_instances=not args.worktree_root)
    if args.action == "cleanup":
        _cleanup(index, record, args)
    else:
        (_diff if args.action == "diff" else _apply)(index, repair.restored(index, record), args)
    return errors.DONE


def _show(args: Namespace, record: WorktreeRecord, fields: dict[str, object], text: str) -> None:
    if wants_json(args.json):
        print_json({**worktrees.named(record), **fields})
    else:
        print_text(text)


def _create(index: WorktreeIndex, args: Namespace) -> None:
    text, root = launch.check_prompt(arguments.task_text(args.subject)), lifecycle.checkout_of(args.repo or ".")
    record = lifecycle.create(index, root, text, args.agent or "agent", args.task_id or new_id(), args.base or "HEAD")
    _show(args, record, {**asdict(record), "status": "created"}, record.worktree_path)


def _list(index: WorktreeIndex, args: Namespace) -> None:
    records = worktrees.listed(index, args.repo)
    if wants_json(args.json):
        print_json([worktrees.listed_json(index, each) for each in records])
    elif records:
        rows = (
            (each.task_id, each.agent_id, os.path.basename(each.repo_path), _state(each), one_line(each.prompt, 60))
            for each in records
        )
        print_table(("Task id", "Agent", "Repository", "State", "Task"), rows)
    else:
        print("No worktrees.")


def _state(record: WorktreeRecord) -> str:
    return "gone" if not os.path.isdir(record.worktree_path) else "applied" if record.applied_tree else "open"


def _diff(_: WorktreeIndex, record: WorktreeRecord, args: Namespace) -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr] # in JSON, that keeps every byte
    with diffing.diff(record, args.base, args.stat_only) as (found, patch):
        fields = {**worktrees.named(record), **found._asdict()}
        if not wants_json(args.json):
            notes = [f" Ignored by git: {one_line(name)}" for name in found.ignored_files]
            notes += [f" Too large to show: {one_line(name)}" for name in found.large_files]
            print_text("\n".join([found.stat, *notes]).strip("\n") + "\n" if found.stat or notes else "No change.")
            sys.stdout.writelines(map(printable, patch))
        elif args.stat_only:
            print_json({**fields, "patch": None})
        else:
            _print_json_with_patch(fields, patch)


def _print_json_with_patch(fields: dict[str, object], patch: Iterable[str]) -> None:
    escaped = sys.stdout.isatty()  # a terminal obeys some characters that JSON need not escape
    print(json.dumps({**fields, "patch": ""}, indent=2, ensure_ascii=escaped).removesuffix('"\n}'), end="")
    sys.stdout.writelines(json.dumps(piece, ensure_ascii=escaped)[1:-1] for piece in patch)
    print('"\n}')


def _apply(index: WorktreeIndex, record: WorktreeRecord, args: Namespace) -> None:
    from trinity.flows import apply  # it loads the whole gate

    with App(args.db) as context:
        done = apply.apply(context, index, record, args.force)
    lines = [f"Changed {len(done.files)} files in {record.repo_path}. Nothing is staged or committed."]
    lines += [f"Not brought over: {path}" for path in done.left_out]
    _show(args, record, {"applied": True, **done._asdict()}, "\n".join(lines))


def _cleanup(index: WorktreeIndex, record: WorktreeRecord, args: Namespace) -> None:
    with App(args.db) as context:
        done, given_up = cleaned = worktrees.cleanup(context, index, record, args.force, args.delete_branch)
    stays = os.path.exists(record.worktree_path)
    said = f"Forgot {record.name}. Its files stay in {record.worktree_path}." if stays else f"Removed {record.name}."
    saved = f" Its work is saved as {done.saved_ref}." if done.saved_ref else ""
    saved += f" Files that git ignores are now in {done.saved_folder}." if done.saved_folder else ""
    saved += "".join(f" Task {name} ({verdict}) can no longer go on in it." for name, verdict in given_up.items())
    saved += f" {record.instance} is back in the checkout, unless you give --worktree." if record.instance else ""
    _show(args, record, cleaned.as_json(), f"{said}{saved}")
