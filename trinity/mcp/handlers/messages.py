"""The tools that send and read messages."""

from __future__ import annotations

from trinity.engine import messages
from trinity.engine.context import Context
from trinity.mcp import bounds
from trinity.mcp.handlers.names import check_known, check_source
from trinity.mcp.replies import ToolResult


def send(context: Context, target_agent: str, message: str, source_agent: str, task_id: str | None) -> ToolResult:
    check_source(context, source_agent)
    check_known(context, target_agent)
    return ToolResult(messages.send(context.bus, source_agent, target_agent, message, task_id)._asdict())


def inbox(context: Context, agent: str, unread_only: bool, mark_read: bool, limit: int) -> ToolResult:
    check_known(context, agent)
    found = messages.inbox(context, agent, unread_only, mark_read, limit, room=bounds.REPLY_BYTES - 1000)
    more = mark_read and len(found) < limit and context.bus.messages.newest(agent, True, 1)
    return ToolResult([each._asdict() for each in found], note="More are unread: call again." if more else "")
