"""The last activity in one of Claude Code's transcripts."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from trinity import limits
from trinity.agents.clis.event import Event

WIDTH = 150


def heartbeat(path: str) -> str:
    if not os.path.exists(path):
        return "FILE_NOT_FOUND"
    lines, activity, ended = 0, None, True
    with open(path, "rb") as file:
        while piece := file.readline(limits.EVENT_BYTES):
            lines += ended
            ended = piece.endswith(b"\n")
            if b'"assistant"' in piece:
                with suppress(ValueError, RecursionError):
                    activity = _activity(Event(json.loads(piece))) or activity
    return f"{lines} lines\n{activity or 'no assistant activity'}"


def _activity(event: Event) -> str | None:
    for block in event["message"]["content"].children if event["type"].text == "assistant" else []:
        if block["type"].text == "tool_use":
            given = json.dumps(block["input"].value or {}, ensure_ascii=False)
            return f"tool: {block['name'].text} | input: {given[:WIDTH]}"
        if block["type"].text == "text":
            return f"text: {' '.join(block['text'].text[:WIDTH].splitlines())}"
    return None
