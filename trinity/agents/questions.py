"""Whether an agent that changed no file stopped to ask. No CLI marks a question in prose, so this reads the words.

If the task orders an edit, the work is not done, so a question near the end counts. Otherwise the answer is the work,
and a question counts only if the agent said next to nothing.
"""

from __future__ import annotations

import re

_ANSWER_TYPES = ("review", "prp", "code_review", "secondary_review", "project_audit", "architecture_design")
_CLOSING_CHARACTERS = 3000
_SHORT_CHARACTERS = 300

_ORDERS_EDIT = r"""(?imx) (^\W*|[.,;:!?]\s+) ((please|now|then|(can|could)\ you)\ )*
    ( (implement|add|fix|build|change|update|refactor|rewrite|remove|delete|rename|move|replace|migrate|convert|upgrade)
    | set\ up | (write|create|make) (?!(\ \w+){0,3}\ (plan|summary|report|review|design|proposal|questions)\b) )\b
    | (^|[，。请])(实现|添加|修复|修改|重构|删除)"""
_FORBIDS_EDIT = r"(?im)\b(do not|don['’]t) (edit|change|modify)( any ?(thing|files?|code))?( yet)?([.,;!]|$)"

_CODE = r"(?s)```.*?(?:```|\Z)|`[^`\n]*`"
_LIST_ITEM = r"\s*(?:[-*•|]|\W{0,2}(?:\d+|[A-Za-z])[.)]\W)"
_SENTENCE_END = r"(?<=[.!?:])[*_]*\s+|(?<=[。！？：])"
_QUESTION = (
    r"(?i)[?？]$|\b(let me know|tell me) (which|whether|what|how)\b|\bplease (confirm|clarify|specify|choose|pick)\b"
    r"|请(告诉我|确认|选择)"
)
_COURTESY = (
    r"(?i)\b(anything else|something else|(other|more|any|further) questions?|makes? sense|(that|this) help"
    r"|(can|may) I (help|assist|do for)|what you think|how it goes|work on|next)\b|还有"
)
_OFFER = r"(?i)\b((want|like|need) (me|a|an|more)|(shall|should|can|may) I|let me know)\b|需要我|要不要|是否需要"
_DECISION = r"(?i)\b(or|which|what|where|how|use|proceed|go ahead)\b|还是"
_TO_THE_USER = r"(?i)\b(your?|let me know|tell me|(shall|should) (I|we)|I(['’]ll|['’]d| will| can| need| recommend))\b"


def asks(prompt: str, answer: str, task_type: str | None = None) -> bool:
    # A review's prompt may quote orders, so there only its first words count.
    find = re.match if task_type in _ANSWER_TYPES else re.search
    edit_ordered = bool(find(_ORDERS_EDIT, prompt)) and not re.search(_FORBIDS_EDIT, prompt)
    questions = [
        each for each in _closing_questions(answer) if each not in prompt and not each.endswith(prompt.strip())
    ]
    if not edit_ordered and (len(answer) > _SHORT_CHARACTERS or (questions[1:] and "questions" in prompt.lower())):
        return False
    for question in questions:
        is_offer = re.search(_OFFER, question) and not answer.lstrip("*_ \n").startswith(question)
        if not re.search(_COURTESY, question) and (not is_offer or (edit_ordered and re.search(_DECISION, question))):
            return True
    return False


def _closing_questions(answer: str) -> list[str]:
    """The questions near the end, without those that the agent goes on to answer itself."""
    found, said_after, awaits_user = [], 0, False
    for line in reversed(re.sub(_CODE, "code", answer)[-_CLOSING_CHARACTERS:].splitlines()):
        for sentence in reversed([each.strip("*_ \t") for each in re.split(_SENTENCE_END, line)]):
            awaits_user = awaits_user or bool(re.search(_TO_THE_USER, sentence))
            if not re.search(_QUESTION, sentence):
                said_after += 0 if re.match(_LIST_ITEM, line) else len(sentence)
            elif not said_after or (said_after <= _SHORT_CHARACTERS and (awaits_user or " or " in sentence)):
                found.append(sentence)
    return found
