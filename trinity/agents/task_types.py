"""Guessing a task's type from its words."""

from __future__ import annotations

import re

from trinity.config.trinity_json import TaskType

# Chinese has no spaces, so only ASCII letters and digits extend a word: "请review代码" is a review.
_WORDS = {
    TaskType.REVIEW: r"(?a)\b(review(s|ing)?)\b|审查",
    TaskType.TDD: r"(?a)\b(tdd|test(s|ing)?)\b|测试",
    TaskType.PRP: r"(?a)\b(prp|proposals?)\b",
}


def infer(text: str) -> TaskType:
    lowered = text.lower()
    return next((kind for kind, words in _WORDS.items() if re.search(words, lowered)), TaskType.GENERAL)
