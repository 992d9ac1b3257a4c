"""How a tool is declared. Its schema and the checks of its arguments both come from that."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from trinity.mcp.wire import Code, Json, RpcError, quoted

# gemini adds this to every tool's schema, for its own scheduler.
_CLIENTS_OWN = ("wait_for_previous",)
_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
_JSON_NAMES = {str: "a string", bool: "a boolean", int: "a number", float: "a number", list: "an array"}


class Text(NamedTuple):
    longest: int | None = None  # None leaves it to the engine's limit on a prompt
    lines: bool = False

    def schema(self) -> Json:
        return {"type": "string"}

    def wanted(self) -> str:
        return f"a string of up to {self.longest} characters" if self.longest else "a string"

    def read(self, value: object) -> str:
        if not isinstance(value, str) or (self.longest and len(value) > self.longest):
            raise ValueError
        spacing = "" if self.lines else "\t\n\r"
        if found := re.search(f"[\0-\x08\x0b\x0c\x0e-\x1f\x7f{spacing}\ud800-\udfff]", value):
            raise ValueError(f"must not hold U+{ord(found[0]):04X} (character {found.start()})")
        return value


class TaskId:
    def schema(self) -> Json:
        return {"type": "string"}

    def wanted(self) -> str:
        return "a task id of 12 hex digits"

    def read(self, value: object) -> str:
        if not (isinstance(value, str) and re.fullmatch("[0-9a-fA-F]{12}", value)):
            raise ValueError
        return value.lower()


class Choice(NamedTuple):
    words: tuple[str, ...]

    def schema(self) -> Json:
        return {"type": "string", "enum": list(self.words)}

    def wanted(self) -> str:
        return f"one of {', '.join(self.words)}"

    def read(self, value: object) -> object:
        if value not in self.words:
            raise ValueError
        return value


class Flag:
    def schema(self) -> Json:
        return {"type": "boolean"}

    def wanted(self) -> str:
        return "true or false"

    def read(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise ValueError
        return value


class Number(NamedTuple):
    most: int
    whole: bool = True
    zero: bool = False

    def schema(self) -> Json:
        return {"type": "integer" if self.whole else "number", "maximum": self.most}

    def wanted(self) -> str:
        if self.whole:
            return f"an integer from {0 if self.zero else 1} to {self.most}"
        return f"a number above 0, up to {self.most}"

    def read(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            raise ValueError
        if not 0 <= value <= self.most or not (value or self.zero) or (self.whole and value % 1):
            raise ValueError
        return int(value) if self.whole else value


class Several(NamedTuple):
    each: Text | Number
    most: int

    def schema(self) -> Json:
        return {"type": "array", "items": self.each.schema()}

    def wanted(self) -> str:
        return f"an array of up to {self.most}, each {self.each.wanted()}"

    def read(self, value: object) -> tuple[object, ...]:
        if not isinstance(value, list) or len(value) > self.most:
            raise ValueError
        return tuple(map(self.each.read, value))


class Parameter(NamedTuple):
    name: str
    kind: Text | TaskId | Choice | Flag | Number | Several
    about: str = ""
    default: object = None
    required: bool = False

    def schema(self) -> Json:
        told = {"description": self.about, "default": self.default}
        return {**self.kind.schema(), **{key: value for key, value in told.items() if value}}

    def read(self, value: object) -> object:
        """Models fill what they do not need with null or "", so those count as absent."""
        if value is None or value == "":
            if self.required:
                raise ValueError(f"is {'missing' if value is None else 'empty'}: give {self.kind.wanted()}")
            return self.default
        try:
            return self.kind.read(value)
        except ValueError as error:
            given = _JSON_NAMES.get(type(value), "an object")
            if isinstance(value, (str, int, float)) and len(repr(value)) < 40:
                given = ascii(value)
            raise ValueError(str(error) or f"must be {self.kind.wanted()}, not {given}") from None


class Effect(Enum):
    """A tool's annotations that are true. A client may repeat a call that only reads or is idempotent, unasked."""

    READS = frozenset({"readOnlyHint", "idempotentHint"})
    ADDS = frozenset[str]()  # Python 3.11.2 loses an enum's value if it is an empty tuple
    ENDS = frozenset({"destructiveHint", "idempotentHint"})
    RUNS_AGENTS = frozenset({"destructiveHint", "openWorldHint"})


class Tool(NamedTuple):
    """`run` and `then` are `module.function` in `handlers`: by name, so that listing the tools loads no flow."""

    name: str
    about: str
    effect: Effect
    run: str  # takes a Context and each parameter by name; gives a ToolResult, or a Wait
    parameters: tuple[Parameter, ...]
    then: str | None = None  # takes a Context and the tasks of a Wait; gives the result (default: the task)

    def listing(self) -> Json:
        schema: Json = {"type": "object", "properties": {each.name: each.schema() for each in self.parameters}}
        if required := [each.name for each in self.parameters if each.required]:
            schema["required"] = required
        hints = {hint: hint in self.effect.value for hint in _HINTS}
        return {"name": self.name, "description": self.about, "inputSchema": schema, "annotations": hints}

    def read(self, given: Mapping[str, object]) -> Json:
        """Every parameter's value, checked, or its default."""
        names = [each.name for each in self.parameters]
        for name in given:
            if name not in (*names, *_CLIENTS_OWN):
                message = f"{self.name} has no parameter {quoted(name)}. It takes {', '.join(names)}."
                raise RpcError(Code.INVALID_PARAMS, message)
        values = {}
        for each in self.parameters:
            try:
                values[each.name] = each.read(given.get(each.name))
            except ValueError as error:
                raise RpcError(Code.INVALID_PARAMS, f"{each.name} {error}.") from None
        return values
