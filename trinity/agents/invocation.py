"""From a provider and a turn to the command that runs it."""

from __future__ import annotations

import os
import re

from trinity import limits
from trinity.agents import known
from trinity.agents.clis.contract import PLAIN_ID, Command, Turn
from trinity.agents.provider import Provider, Style
from trinity.model import Task

PROMPT_FILE = "prompt.md"


def can_resume(provider: Provider) -> bool:
    return provider.resumes and bool(provider.cli or provider.resume_args)


def well_formed(provider: Provider, session_id: str) -> bool:
    return bool(re.fullmatch(provider.cli.session_pattern if provider.cli else PLAIN_ID, session_id))


def command(provider: Provider, task: Task, turn: Turn) -> Command:
    if provider.style is Style.MOCK:
        return Command((*provider.argv, provider.name, task.id, task.task_type or ""), stdin=turn.prompt)
    if provider.style is Style.FIXED:
        return Command(provider.argv)
    if provider.style is Style.TEMPLATE:
        return _filled(provider.argv, task, turn)
    cli, start = known.recognise(provider.argv)
    if cli:
        own = cli.command(provider.argv[start:], turn)
        return own._replace(args=provider.argv[:start] + own.args)
    resume = (*provider.resume_args, turn.session_id) if turn.session_id else ()
    argument, files = _as_argument(turn)
    return Command((*provider.argv, *resume, _no_option(argument)), files=files)


def _filled(template: tuple[str, ...], task: Task, turn: Turn) -> Command:
    in_argv = any("{prompt}" in word for word in template)
    prompt, files = _as_argument(turn) if in_argv else ("", {})
    values = {"prompt": prompt, "cwd": turn.cwd, "task_id": task.id, "task_type": task.task_type or ""}
    args: list[str] = []
    for word in template:
        # In one pass, so that braces in the prompt stay as they are.
        filled = re.sub(r"\{(prompt|cwd|task_id|task_type)\}", lambda found: values[found[1]], word)
        args.append(_no_option(filled) if word.startswith("{") and "--" not in args else filled)
    return Command(tuple(args), stdin="" if in_argv else turn.prompt, files=files)


def _as_argument(turn: Turn) -> tuple[str, dict[str, str]]:
    """The prompt if it fits in an argument, else a pointer to it and the file that it points to."""
    if "\0" in turn.prompt or len(turn.prompt.encode()) > limits.ARGUMENT_BYTES:
        path = os.path.join(turn.folder, PROMPT_FILE)
        pointer = f"Your task is in a file. Read all of it, then do what it says.\nPrompt file: {path}"
        return pointer, {PROMPT_FILE: turn.prompt}
    return turn.prompt, {}


def _no_option(text: str) -> str:
    return "\n" + text if text.startswith("-") else text
