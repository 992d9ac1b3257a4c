"""Whether a reviewer that was handed its prompt as a file has read it."""

from __future__ import annotations

import os
import re

from trinity import limits
from trinity.agents.invocation import PROMPT_FILE
from trinity.model import Task, new_id

_REQUEST = '\nAdd the key "receipt": "{}" to the block, to show that you have read to the end.\n'


def request(prompt: str) -> str:
    """What to end a prompt with, if it may go as a file."""
    as_file = "\0" in prompt or len(prompt.encode()) > limits.ARGUMENT_BYTES
    return _REQUEST.format(new_id()) if as_file else ""


def is_unread(task: Task) -> bool:
    """The file's access time tells, and on a disk that keeps none, the receipt in the answer."""
    asked = re.search(_REQUEST.format(r"(\w+)") + r"\Z", task.prompt[-200:])
    if not asked or not task.output_file or asked[1] in (task.result or ""):
        return False
    try:
        facts = os.stat(os.path.join(os.path.dirname(task.output_file), PROMPT_FILE))
    except FileNotFoundError:  # the prompt went to its stdin
        return False
    return facts.st_atime_ns <= facts.st_mtime_ns
