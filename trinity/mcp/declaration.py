"""How a tool is declared. Its schema and the checks of its arguments both come from that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from enum import Enum

from trinity.hints import NamedTuple
from trinity.mcp.wire import Code, Json, RpcError, quoted

# gemini adds this to every tool's schema, for its own scheduler.
_CLIENTS_OWN = ("wait_for_previous",)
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
        near = {"maximum": self.most} if self.most < 10_000 else {}  # no caller needs to be told of a far limit
        return {"type": "integer" if self.whole else "number", **near}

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

    def schema(self, tersely: bool = False) -> Json:
        """`tersely` leaves out what the list has said of it before. A flag that is on by default always says so."""
        if tersely and self.default is not True:
            return {key: value for key, value in self.kind.schema().items() if key != "maximum"}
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
    """A tool's annotations: whether it only reads, can destroy, is idempotent, and reaches beyond this machine.

    A client may repeat a call that only reads or is idempotent, unasked.
    """

    READS = (True, False, False, False)
    ADDS = (False, False, False, False)
    ENDS = (False, True, True, False)
    RUNS_AGENTS = (False, True, False, True)

    def hints(self) -> Json:
        """The last two are left out where they have the protocol's default."""
        reads, destroys, idempotent, open_world = self.value
        unusual = {
            **({"idempotentHint": True} if idempotent else {}),
            **({} if open_world else {"openWorldHint": False}),
        }
        return {"readOnlyHint": reads, "destructiveHint": destroys, **unusual}


class Action(NamedTuple):
    """One of the things that a tool with an `action` does."""

    name: str
    run: str
    parameters: tuple[Parameter, ...] = ()  # besides the tool's own


class Tool(NamedTuple):
    """`run` and `then` are `module.function` in `handlers`: by name, so that listing the tools loads no flow."""

    name: str
    about: str
    effect: Effect
    run: str  # takes a Context and each parameter by name; gives a ToolResult, a Wait or a LongCall
    parameters: tuple[Parameter, ...]
    then: str | None = None  # takes a Context and the tasks of a Wait; gives the result (default: the task)
    actions: tuple[Action, ...] = ()  # with these, `run` is that of the default one, or empty if there is none

    def every_parameter(self) -> list[Parameter]:
        """Those of all its actions, of which none is required by the tool as a whole."""
        found = {each.name: each for each in (*self._choice(), *self.parameters)}
        for each in (each for action in self.actions for each in action.parameters):
            found.setdefault(each.name, each._replace(required=False))
        return list(found.values())

    def _choice(self) -> tuple[Parameter, ...]:
        names = tuple(each.name for each in self.actions)
        usual = next((each.name for each in self.actions if each.run == self.run), None)
        return (Parameter("action", Choice(names), default=usual, required=not usual),) if names else ()

    def chosen(self, given: Mapping[str, object]) -> tuple[Tool, Json]:
        """The tool as that of one action, and the checked arguments. Empty ones of other actions are dropped."""
        if not self.actions:
            return self, self.read(given)
        name = _checked(self._choice()[0], given)
        action = next(each for each in self.actions if each.name == name)
        own = (*self.parameters, *action.parameters)
        others = {each.name: each for each in self.every_parameter() if each.name not in [each.name for each in own]}
        for key, other in others.items():
            if key != "action" and given.get(key) and given[key] != other.default:
                takes = ", ".join(each.name for each in own)
                raise RpcError(Code.INVALID_PARAMS, f"{key} does not go with {name}, which takes {takes}.")
        tool = self._replace(run=action.run, parameters=own, actions=())
        return tool, tool.read({key: value for key, value in given.items() if key not in others})

    def read(self, given: Mapping[str, object]) -> Json:
        """Every parameter's value, checked, or its default."""
        names = [each.name for each in self.parameters]
        for name in given:
            if name not in (*names, *_CLIENTS_OWN):
                message = f"{self.name} has no parameter {quoted(name)}. It takes {', '.join(names)}."
                raise RpcError(Code.INVALID_PARAMS, message)
        return {each.name: _checked(each, given) for each in self.parameters}


def _checked(parameter: Parameter, given: Mapping[str, object]) -> object:
    try:
        return parameter.read(given.get(parameter.name))
    except ValueError as error:
        raise RpcError(Code.INVALID_PARAMS, f"{parameter.name} {error}.") from None


def listing(tools: Iterable[Tool]) -> list[Json]:
    """The tools as a client gets them. A parameter that several share is described in the first."""
    listed: list[Json] = []
    described: set[tuple[str, str]] = set()
    for tool in tools:
        parameters = tool.every_parameter()
        fields = {each.name: each.schema((each.name, each.about) in described) for each in parameters}
        described.update((each.name, each.about) for each in parameters if each.about)
        schema: Json = {"type": "object", "properties": fields}
        if required := [each.name for each in parameters if each.required]:
            schema["required"] = required
        hints = tool.effect.hints()
        listed.append({"name": tool.name, "description": tool.about, "inputSchema": schema, "annotations": hints})
    return listed
