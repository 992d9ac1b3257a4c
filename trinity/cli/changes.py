"""`diff` and `undo`."""

from __future__ import annotations

import codecs
import json
import shutil
import sys
import tempfile

from trinity import errors
from trinity.app import App
from trinity.changes.losses import named
from trinity.cli import reading
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json
from trinity.flows import undo
from trinity.text import one_line, printable
from trinity.zc import changes

_ID = "a task's id, or a zc instance"
_ALL = "also the edits that may be another run's, or yours"


def run_diff(argv: list[str]) -> int:
    parser = Parser(
        "diff ID [--stat] [--all]", "Print what a run, a gate or a pipeline changed, as a patch.", "trinity diff 3f9a"
    )
    parser.add_argument("id", help=_ID)
    parser.add_argument("--stat", action="store_true", help="only how much each file changed")
    parser.add_argument("--all", action="store_true", help=_ALL)
    args = parser.parse_args(argv)
    with App(reading.bus(args.db)) as context, tempfile.TemporaryFile() as patch:
        work = changes.find(context, args.id)
        files, left_out = undo.write_diff(context, work, patch, args.stat, args.all)
        patch.seek(0)
        # Piece by piece, since a patch may be far larger than memory.
        pieces = codecs.iterdecode(iter(lambda: patch.read(65536), b""), "utf-8", "surrogateescape")
        if args.json:
            listed = None if files is None else [each._asdict() for each in files]
            head = json.dumps({"id": work.name, "changes": listed, "left_out": left_out})
            sys.stdout.write(f'{head[:-1]}, "{"stat" if args.stat else "patch"}": "')
            sys.stdout.writelines(json.dumps(text)[1:-1] for text in pieces)
            print('"}')
        elif sys.stdout.isatty():
            sys.stdout.writelines(map(printable, pieces))
        else:
            shutil.copyfileobj(patch, sys.stdout.buffer)
    if left_out and not args.json:
        print(f"trinity: Changed too, and too large to show: {named(left_out)}", file=sys.stderr)
    return errors.DONE


def run_undo(argv: list[str]) -> int:
    parser = Parser(
        "undo ID [--all | --redo]",
        "Take what a run, a gate or a pipeline changed out of the checkout, and keep later edits.\n"
        "All or nothing: on a conflict it exits 2, and names the files. It moves no branch.",
        "trinity undo 3f9a",
    )
    parser.add_argument("id", help=_ID)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--all", action="store_true", help=_ALL)
    which.add_argument("--redo", action="store_true", help="undo the undo")
    args = parser.parse_args(argv)
    with App(args.db) as context:
        done = changes.undo(context, args.id, args.all, args.redo)
    if wants_json(args.json):
        print_json(done.as_json())
        return errors.DONE
    name, _, change, left, unclear = done
    lines = [f"{each.listed.change}: {one_line(each.path)}" for each in change.edits]
    lines += [f"Restored in the index: {named([each.path for each in change.staged])}"] if change.staged else []
    lines = [*lines, f"`{done.revert}` takes this back."] if lines else ["Nothing had to be changed."]
    lines += [f"Left, as there is no copy, or git ignores it and it has changed again: {named(left)}"] if left else []
    if unclear:
        lines.append(f"Left, as it may be someone else's: {named(unclear)}. `trinity undo {name} --all` takes it too.")
    print_text("\n".join(lines))
    return errors.DONE
