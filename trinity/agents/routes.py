"""A routes file, and the routes that apply without one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields

from trinity.config import settings
from trinity.config.settings import Setting

OPPOSITE = "opposite"


@dataclass(frozen=True)
class Rule:
    agent: str | None = None
    requires: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    review_required: bool | None = None  # None where the rule does not say
    edits: bool | None = None  # whether work that changes no file is refused


@dataclass(frozen=True)
class Routes:
    rules: Mapping[str, Rule]
    opposites: Mapping[str, str]
    patterns: tuple[tuple[str, str], ...]  # task type and regular expression; the first to match wins
    # The user's rules and opposites are binding. The built-in ones fall back on the agents that are installed.
    own_rules: bool = False
    own_opposites: bool = False
    own_patterns: tuple[str, ...] = ()  # the task types whose words are the user's


def _words(alternatives: str) -> str:
    # Chinese has no spaces, so only ASCII letters and digits extend a word.
    return rf"(?<![a-z0-9_])(?:{alternatives})(?![a-z0-9_])"


_REVIEW = _words("review(?:s|ing)?")
_PATTERNS = (
    ("code_review", "二审|复核"),
    ("code_review", rf"(?:{_REVIEW}|审查).{{0,200}}?(?:{_words('patch(?:es)?|diffs?|results?')}|改动|输出)"),
    (
        "code_review",
        r"\A\s*(?:(?:please|can you|could you|do an?|code|请|帮我)\s*){0,3}(?:review(?![a-z0-9_./-])|审查)",
    ),
    ("project_audit", _words("audit(?:s|ing)?") + "|全面审查|项目审查|仓库审查|代码库审查"),
    ("implementation", _words("implement(?:s|ing)?|build(?:s|ing)?|fix(?:es|ing)?") + "|实现|修复|开发|写代码"),
    ("testing", _words("test(?:s|ing)?") + "|测试|验证"),
    ("orchestration", _words("route|dispatch|orchestrate") + "|派发|路由|编排"),
)
_RULES = {
    "implementation": Rule("codex", prefer=("code_edit",), review_required=True),
    "testing": Rule("codex", prefer=("test_run", "code_edit"), review_required=True),
    "project_audit": Rule("codex", prefer=("project_audit",), review_required=True),
    "architecture_design": Rule("codex", prefer=("architecture_design",), review_required=True),
    "code_review": Rule(OPPOSITE, prefer=("code_review", "reviewer")),
    "secondary_review": Rule("claude_code", prefer=("code_review", "reviewer")),
    "orchestration": Rule("hermes", prefer=("orchestration",)),
    "acceptance": Rule("hermes", prefer=("acceptance",)),
}
_OPPOSITES = {"codex": "claude_code", "claude_code": "codex", "hermes": "claude_code"}


def load(path: str | None) -> Routes:
    file = settings.named_file(path) if path else Setting("", "", None)
    rules, opposites, patterns = file.get("routes"), file.get("opposites"), file.get("patterns")
    if path and not (rules.given or opposites.given or patterns.given) and file.value:
        raise rules.expected("an object with a rule for each task type")
    own = {kind: entry.texts() for kind, entry in patterns.items()}
    routes = Routes(
        rules={kind: _rule(entry) for kind, entry in rules.items()} if rules.given else _RULES,
        opposites={name: entry.text() for name, entry in opposites.items()} if opposites.given else _OPPOSITES,
        patterns=(
            *((kind, _phrase(phrase)) for kind, phrases in own.items() for phrase in phrases if phrase.strip()),
            *(pattern for pattern in _PATTERNS if pattern[0] not in own),
        ),
        own_rules=rules.given,
        own_opposites=opposites.given,
        own_patterns=tuple(own),
    )
    if stray := next((kind for kind in own if own[kind] and kind not in routes.rules), None):
        raise patterns.get(stray).wrong(f"names a task type that has no rule: add routes.{stray}")
    return routes


def _rule(entry: Setting) -> Rule:
    keys, known = [key for key, _ in entry.items()], [each.name for each in fields(Rule)]
    if not {"agent", "requires", "prefer", "avoid"} & set(keys) and set(keys) - {*known, "description"}:
        raise entry.wrong(f"chooses no agent, and has a key that is none of {', '.join(known)}")
    return Rule(
        agent=entry.get("agent").text() if entry.get("agent").given else None,
        requires=entry.get("requires").texts(),
        prefer=entry.get("prefer").texts(),
        avoid=entry.get("avoid").texts(),
        review_required=entry.get("review_required").flag() if entry.get("review_required").given else None,
        edits=entry.get("edits").flag() if entry.get("edits").given else None,
    )


def _phrase(phrase: str) -> str:
    """A user's phrase, as whole words. It is text, not a regular expression."""
    words = phrase.lower().split()
    before = "(?<![a-z0-9_])" if re.match("[a-z0-9_]", words[0][0]) else ""
    after = "(?![a-z0-9_])" if re.match("[a-z0-9_]", words[-1][-1]) else ""
    return before + r"\s+".join(map(re.escape, words)) + after
