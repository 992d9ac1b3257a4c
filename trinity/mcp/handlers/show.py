"""The tool that only reads: a project's status, diffs, logs, findings, worktrees and usage."""

from __future__ import annotations

import codecs
import tempfile
from collections.abc import Iterable

from trinity import limits
from trinity.admin import scoreboard, worktrees
from trinity.admin import usage as spent
from trinity.admin.attention import briefs as entries
from trinity.admin.attention import status
from trinity.changes.worktrees import diffing, repair
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.engine import overview
from trinity.engine.context import Context
from trinity.flows import undo
from trinity.flows.panel import dismissals
from trinity.mcp import bounds
from trinity.mcp.handlers import briefs
from trinity.mcp.wire import Json, ToolResult, as_text
from trinity.model import ago
from trinity.review.report_json import finding_json
from trinity.zc import changes, instances

USAGE_SECONDS = 30 * 86_400


def project(context: Context, cwd: str | None, brief: bool) -> ToolResult:
    context = context.at(cwd)
    found = status.of_project(context)
    return briefs.shown(context, entries.of(found)) if brief else ToolResult(status.status_json(found))


def diff(context: Context, task_id: str, cwd: str | None, stat: bool, all: bool, offset: int) -> ToolResult:
    context = context.at(cwd)
    work = changes.find(context, task_id)
    with tempfile.TemporaryFile() as patch:
        listed, left_out = undo.write_diff(context, work, patch, stat, all)
        patch.seek(0)
        page = _page("stat" if stat else "patch", _text(iter(lambda: patch.read(65536), b"")), offset)
    files = None if listed is None else [each._asdict() for each in listed]
    return ToolResult(_with_lists({"id": work.name, "changes": files, "left_out": left_out, **page}))


def worktree_diff(context: Context, task_id: str, cwd: str | None, offset: int) -> ToolResult:
    index = WorktreeIndex()
    record = repair.restored(index, worktrees.find(context.at(cwd), index, task_id))
    with diffing.diff(record) as (found, patch):
        fields = {name: value for name, value in found._asdict().items() if name not in ("stat", "status")}
        return ToolResult(_with_lists({**worktrees.named(record), **fields, **_page("patch", patch, offset)}))


def logs(context: Context, task_id: str, cwd: str | None, offset: int) -> ToolResult:
    context = context.at(cwd)
    found = context.bus.tasks.resolve(instances.id_of(context, task_id))
    return ToolResult({"id": found, **_page("output", _text(overview.log_chunks(context, found, False)), offset)})


def _text(pieces: Iterable[bytes]) -> Iterable[str]:
    return codecs.iterdecode(pieces, "utf-8", "replace")


def _page(name: str, pieces: Iterable[str], offset: int) -> Json:
    """The text from character `offset` on, as far as fits. It ends with a line if it can, so that no key is split."""
    text, skip = "", offset
    for piece in pieces:
        text, skip = text + piece[skip:], max(0, skip - len(piece))
        if len(text) > bounds.PAGE_BYTES:
            break
    page = text
    while (size := len(as_text(page).encode(errors="replace"))) > bounds.PAGE_BYTES:
        page = page[: len(page) * bounds.PAGE_BYTES // size]
        page = page[: (page.rfind("\n") + 1) or (page.rfind(" ") + 1) or None]
    return {name: page, "next_offset": offset + len(page) if len(page) < len(text) else None}


def _with_lists(fields: Json) -> Json:
    """Long lists of files are cut here, or the page would be, to make room for them."""
    most, cut = limits.LISTED_CHANGES, []
    for name, value in fields.items():
        if isinstance(value, list) and len(value) > most:
            fields[name] = value[:most]
            cut.append(name)
    return {**fields, "truncated": cut} if cut else fields


def findings(context: Context, cwd: str | None, branch: str | None, pr: int | None) -> ToolResult:
    found = dismissals.findings(context.at(cwd).project, branch, pr).findings
    return ToolResult([finding_json(each) for each in found])


def worktree_list(context: Context, cwd: str | None) -> ToolResult:
    index = WorktreeIndex()
    return ToolResult([worktrees.listed_json(index, each) for each in worktrees.listed(index, context.at(cwd).project)])


def usage(context: Context, cwd: str | None) -> ToolResult:
    """Of the whole bus, so the folder has no part in it."""
    scores = scoreboard.since(context.bus, ago(USAGE_SECONDS))
    return ToolResult(
        [
            {**total._asdict(), "models": [each._asdict() for each in scores if each.agent == total.agent]}
            for total in spent.totals(context, USAGE_SECONDS)
        ]
    )
