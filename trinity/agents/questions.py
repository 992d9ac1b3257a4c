"""Whether an agent's last words ask for something that it needs, rather than answer or offer more."""

from __future__ import annotations

import re

# A question that stops the work comes at the end, before its options at most.
_CLOSING_CHARACTERS = 3000
# What is longer than this has answered a request for an answer, whatever it asks afterwards.
_SHORT_CHARACTERS = 300
_CODE = r"(?s)```.*?(?:```|\Z)|`[^`\n]*`"
_LIST_ITEM = r"\s*(?:[-*•|]|\W{0,2}(?:\d+|[A-Za-z])[.)]\W)"
_SENTENCE_END = r"(?<=[.!?:])[*_]*\s+|(?<=[。！？：])|\n"
_REQUEST = (
    r"(?i)\b(let me know|tell me) (which|whether|what|how)\b|\bplease (confirm|clarify|specify|choose|pick)\b"
    r"|请(告诉我|确认|选择)"
)
_AWAITS = r"(?i)\b(let me know|tell me|once you|as soon as you|I(['’]ll|['’]d| will| would| recommend| suggest))\b"
_COURTESY = (
    r"(?i)\b(anything else|something else|(other|more|any|further) questions?|makes? sense|(that|this) help"
    r"|(can|may) I (help|assist|do for)|what you think|how it goes|work on|next)\b|还有"
)
_OFFER = (
    r"(?i)\b(want|like|need) (me|a|an|more)\b|\b(shall|should|can|may) I\b|\bwould (it|that) help\b"
    r"|需要我|要不要|是否需要"
)
_DECISION = r"(?i)\b(or|which|what|where|how|use|proceed|go ahead)\b|还是"
_ORDER = (
    r"(?i)\b(implement|add|fix|write|create|build|make|change|update|refactor|rewrite|remove|delete|rename|move"
    r"|replace|migrate|convert|upgrade|set up)\b|实现|添加|修复|修改|重构|删除"
)
_FOR_AN_ANSWER = r"(?i)\W*(what|why|how|which|where|who|when|is|are|does|should|explain|describe|summari[sz]e|review)\b"


def asks(prompt: str, answer: str) -> bool:
    """For a run that changed nothing. No CLI marks a question in prose, so this goes by the words."""
    if re.search(r"(?i)\bquestions\b", prompt):  # then they may be the work itself
        return False
    ordered = bool(re.search(_ORDER, prompt)) and not re.match(_FOR_AN_ANSWER, prompt)
    for question in _closing_questions(answer):
        if question in prompt or question.endswith(prompt.strip()) or re.search(_COURTESY, question):
            continue
        if re.search(_OFFER, question) and question != answer.strip():
            if ordered and re.search(_DECISION, question):
                return True
        elif ordered or len(answer) <= _SHORT_CHARACTERS:
            return True
    return False


def _closing_questions(answer: str) -> list[str]:
    """Those of the last paragraph, and of earlier ones that only options or a promise to go on follow."""
    prose = re.sub(_CODE, "code", answer)[-_CLOSING_CHARACTERS:]
    found = []
    for paragraph in reversed(re.split(r"\n\s*\n", prose.strip())):
        sentences = (sentence.strip("*_ \t\r") for sentence in re.split(_SENTENCE_END, paragraph))
        found += [each for each in sentences if each.endswith(("?", "？")) or re.search(_REQUEST, each)]
        if not re.match(_LIST_ITEM, paragraph) and not re.search(_AWAITS, paragraph):
            break
    return found
