"""What the CLIs' events have in common: tool calls in all of them, and whole messages in claude and qwen."""

from __future__ import annotations

import re

from trinity.agents.clis.event import Event
from trinity.agents.transcript import CUT_OFF, FILTERED, LONGEST_COMMAND, Transcript, remember

# Tool names, in lower case and without underscores.
_WRITERS = ("write", "writefile", "create", "edit", "multiedit", "replace", "notebookedit")
_PATCHERS = ("patch", "applypatch")
_SHELLS = ("bash", "shell", "run_shell_command", "execute")
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)"
# A result may claim success, and still give one of these as its `stop_reason` or `terminal_reason`.
_EARLY_ENDS = {
    "max_tokens": CUT_OFF,
    "refusal": FILTERED,
    "model_context_window_exceeded": "its answer was cut off at the end of the model's context window.",
    "hook_stopped": "a hook stopped it.",
    "tool_deferred": "a hook put off one of its tool calls.",
    **dict.fromkeys(("aborted_streaming", "aborted_tools"), "it was interrupted."),
}


def shell_command(tool: str, given: Event) -> str:
    return given["command"].text[:LONGEST_COMMAND] if tool.lower() in _SHELLS else ""


def read_refusal(call_id: str, tool: str, log: Transcript) -> None:
    """A refusal that has only the id of its call. `tool` stands in if that call was not seen."""
    log.refused(*log.recent_calls.get(call_id, (tool, "", "")))


def read_call(tool: str, given: Event, log: Transcript, call_id: str = "") -> None:
    log.calls(tool, given.subject)
    if call_id:
        remember(log.recent_calls, call_id, (tool[:100], given.subject, shell_command(tool, given)))
    name = tool.lower().replace("_", "")
    if name in _WRITERS:
        log.writes(given[key].text for key in _PATH_KEYS)
    elif name in _PATCHERS:
        for patch in (given, *given.children):
            log.writes(path.strip() for path in re.findall(_PATCHED_FILE, patch.text))


def read_assistant(event: Event, log: Transcript) -> None:
    for block in event["message"]["content"].children:
        if block["type"].text == "tool_use":
            read_call(block["name"].text, block["input"], log, block["id"].text)
        # Text from a subagent is not the answer.
        elif block["type"].text == "text" and not event["parent_tool_use_id"]:
            log.says(block["text"].text)


def read_missing_tools(event: Event, log: Transcript, pattern: str) -> None:
    """A call to a tool that the access level took away is an error, and is not listed among the denials."""
    for block in event["message"]["content"].children:
        if block["is_error"] and (found := re.search(pattern, block["content"].text[:200])):
            read_refusal(block["tool_use_id"].text, found[1], log)


def read_continuation(event: Event, log: Transcript) -> None:
    """The CLI, a Stop hook or a background task may make the model go on. The result has only what it says next."""
    text = "".join(block["text"].text for block in event["message"]["content"].children)
    if text and not event["parent_tool_use_id"]:
        (log.answer.expect_rest if text.startswith("Output token limit hit") else log.answer.keep)()


def read_result(event: Event, log: Transcript) -> None:
    for denial in event["permission_denials"].children:
        tool, given = denial["tool_name"].text, denial["tool_input"]
        log.refused(tool, given.subject, shell_command(tool, given))
    # A failed run may still have the subtype "success".
    if not log.excused and (event["is_error"] or event["subtype"].text.startswith("error")):
        listed = "; ".join(error.text for error in event["errors"].children)
        message = event["error"]["message"].text or event["result"].text or listed or event["subtype"].text
        log.fails(message, event["api_error_status"].count)
        log.finished = True
        return
    log.session(event["session_id"].text)
    text = event["result"].text
    if event["prompt_ending"]["kind"].text.startswith("blocked"):
        # The hook's words come first, and then the whole prompt.
        log.stops(text.partition("\nOriginal prompt:")[0] or "a hook blocked the prompt.")
    elif not log.answer.ends_with(text):
        log.says(text)
    for reason in (event["stop_reason"].text, event["terminal_reason"].text):
        if reason in _EARLY_ENDS:
            log.stops(_EARLY_ENDS[reason])
    # A background task that ends later starts another turn, with a result of its own.
    log.answer.keep()
    log.succeeds()
