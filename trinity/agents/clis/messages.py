"""The events that claude and qwen share."""

from __future__ import annotations

import re

from trinity.agents.clis.event import Event
from trinity.agents.clis.tools import read_call
from trinity.agents.transcript import Transcript


def read_assistant(event: Event, log: Transcript) -> None:
    for block in event["message"]["content"].children:
        if block["type"].text == "tool_use":
            read_call(block["name"].text, block["input"], log)
        # Text from a subagent is not the answer.
        elif block["type"].text == "text" and not event["parent_tool_use_id"]:
            log.says(block["text"].text)


def read_missing_tools(event: Event, log: Transcript, pattern: str) -> None:
    """A call to a tool that the access level took away is an error, and is not listed among the denials."""
    for block in event["message"]["content"].children:
        if block["is_error"] and (found := re.search(pattern, block["content"].text[:200])):
            log.refused(found[1], "")


def read_result(event: Event, log: Transcript) -> None:
    for denial in event["permission_denials"].children:
        log.refused(denial["tool_name"].text, denial["tool_input"].subject)
    # A failed run may still have the subtype "success".
    if event["is_error"] or event["subtype"].text.startswith("error"):
        listed = "; ".join(error.text for error in event["errors"].children)
        message = event["error"]["message"].text or event["result"].text or listed or event["subtype"].text
        log.fails(message, event["api_error_status"].count)
        log.finished = True
    else:
        log.session(event["session_id"].text)
        log.says(event["result"].text)
        log.succeeds()
