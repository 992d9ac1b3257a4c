"""Reading a pipeline file. All of it is checked before any step starts."""

from __future__ import annotations

import graphlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from trinity import limits
from trinity.config import jsonfile
from trinity.config.settings import Setting
from trinity.errors import ConfigError
from trinity.text import one_line

PLACEHOLDER = r"\{(?:task|steps\.([\w-]+)\.result)\}"
# What may be meant as a step's result. `${{ steps.x.y }}` is a GitHub workflow's, and stays text.
_LIKE_A_RESULT = r"(?i)(?<!\$\{)\{\s*(steps?)[.\[]([\w. '\"\[\]-]{1,200})\}"


@dataclass(frozen=True)
class PipelineStep:
    id: str
    agent: str
    task_type: str
    template: str
    needs: tuple[str, ...] = ()
    gate: bool = False


def load(path: str) -> tuple[str, tuple[PipelineStep, ...]]:
    """The pipeline's name, and its steps."""
    file = Setting(path, "", _document(path))
    name, listed = _filled(file.get("name")), file.get("steps")
    if not isinstance(listed.value, list) or not 0 < len(listed.value) <= limits.TASKS_PER_CALL:
        raise listed.expected(f"a list of 1 to {limits.TASKS_PER_CALL} steps")
    entries = [Setting(path, f"steps[{n}]", value) for n, value in enumerate(listed.value)]
    steps = list(map(_step, entries))
    ids = [step.id for step in steps]
    one_by_one = not any(entry.get("needs").given for entry in entries)
    for position, (entry, step) in enumerate(zip(entries, list(steps))):
        if step.id in ids[:position]:
            raise entry.get("id").wrong(f"is {one_line(step.id, 60)}, as an earlier step's is. Make it unique")
        used = [each for each in re.findall(PLACEHOLDER, step.template) if each]
        for key, names in (("needs", step.needs), ("prompt_template", used)):
            if unknown := [each for each in names if each not in ids]:
                raise entry.get(key).wrong(f"names {one_line(unknown[0], 60)}, which is no step's id")
        _check_results(entry.get("prompt_template"), ids, [*ids[:position], *step.needs])
        earlier = ids[:position] if one_by_one else [each for each in used if each in ids[:position]]
        steps[position] = replace(step, needs=tuple(dict.fromkeys([*step.needs, *earlier])))
    try:
        graphlib.TopologicalSorter({step.id: step.needs for step in steps}).prepare()
    except graphlib.CycleError as error:
        raise listed.wrong(f"wait for each other: {one_line(' → '.join(error.args[1]))}") from None
    return name, tuple(steps)


def in_order(steps: Sequence[PipelineStep]) -> list[PipelineStep]:
    """The file's order, except that each step comes after those that it needs."""
    placed: dict[str, PipelineStep] = {}
    while len(placed) < len(steps):
        step = next(each for each in steps if each.id not in placed and placed.keys() >= set(each.needs))
        placed[step.id] = step
    return list(placed.values())


def all_needs(steps: Sequence[PipelineStep]) -> dict[str, set[str]]:
    """For each step, those that it needs, directly or through others."""
    found: dict[str, set[str]] = {}
    for step in in_order(steps):
        found[step.id] = set(step.needs).union(*(found[each] for each in step.needs))
    return found


def _check_results(template: Setting, ids: list[str], finished: list[str]) -> None:
    """Refuse what would reach the agent as a bare placeholder, or as nothing."""
    for found in re.finditer(_LIKE_A_RESULT, template.text()):
        shown, parts = one_line(found[0], 80), re.findall(r"[\w-]+", found[2])
        if proper := re.fullmatch(PLACEHOLDER, found[0]):
            if proper[1] not in finished:
                raise template.wrong(f"has {shown}, but that step has not run by then. Put it earlier, or in needs")
        elif set(parts[:1]) & set(ids) or (found[1] == "steps" and parts[1:]):
            form = "Write {steps.ID.result}, with an id of letters, digits, _ and -"
            raise template.wrong(f"has {shown}, which is no placeholder. {form}")


def _step(entry: Setting) -> PipelineStep:
    texts = (_filled(entry.get(key)) for key in ("id", "agent", "task_type", "prompt_template"))
    step_id, agent, kind, template = texts
    return PipelineStep(step_id, agent, kind, template, entry.get("needs").texts(), entry.get("gate").flag())


def _filled(setting: Setting) -> str:
    if not setting.text().strip():
        raise setting.expected("a string that is not empty")
    return setting.text()


def _document(path: str) -> object:
    text = jsonfile.read_text(path)
    if text is None:
        raise ConfigError(f"{path} does not exist. Check the path.")
    if path.lower().endswith(".json"):
        return jsonfile.parse(path, text)
    if len(text) > limits.YAML_CHARACTERS:
        raise ConfigError(f"{path} is over the limit of {limits.YAML_CHARACTERS} characters for YAML. Use JSON.")
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        document = YAML(typ="safe", pure=True).load(text)
    except (YAMLError, RecursionError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        # The parser goes on to quote values, and this may be any file.
        problem = one_line(str(getattr(error, "problem", error)).partition(" with value")[0], 80)
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise ConfigError(f"{path} is invalid YAML{where}: {problem}.") from None
    if not isinstance(document, dict):
        raise ConfigError(f"{path} must hold a mapping with `name` and `steps`.")
    return document
