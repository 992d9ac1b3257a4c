"""The terms of a finding's text, in English, in Chinese and in code."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from trinity.patterns import lazy
from trinity.review.findings import ReportedFinding, without_places

READ_CHARACTERS = 600
# A finding names its subject first, then the effects, which many faults share. This many terms in, one counts half.
HALF_WEIGHT_AT = 15.0
WHOLE_NAME = 0.5
VAGUE = 0.5
DETAIL = 0.3
NAME_PART, COMMON = 0.3, 0.6

_GRAMMAR = """
    a about after all also an and any are as at be because been before being both but by can could did do does due e
    each eg etc even for from g had has have how i ie if in instead into is it its just may might more must no not now
    of on only or other rather s should since so some still such t than that the their them then there these they this
    those to too use used uses using via was we were what when where which while who why will with without would you
"""
# What a reviewer may say of any fault at all.
_VAGUE = """
    add allow bad break bug call case cause change check code consider correct error fail file fix function handle
    incorrect issue lack lead likely line logic make method missing need never new possible potential problem result
    return risk value wrong
"""
# Effects and remedies, which tell faults apart less than their subjects do.
_COMMON = """
    attacker behavior behaviour crash directly exception guard null properly raise security throw unexpected validate
    vulnerability
"""
_CHINESE_FILLER = "问题 错误 导致 可能 缺少 没有 存在 需要 应该 建议 代码 函数 方法 处理 检查 使用 进行 风险"
_ENDINGS = "ations ation ities ility ments ment ions ion ings ing ies ied ers er ed ly es s y e"
_SAME = {"nil": "null", "none": "null"}

_HAN = "\u3400-\u9fff"
_TOKEN = lazy(f"[{_HAN}]+|[^\\W{_HAN}]+")
_PART = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_NUMBER = lazy(r"lines? \d+(?:[-–]\d+)?|(?<![\w.])(\d+(?:\.\d+)?)(?!\w)", re.IGNORECASE)
_BETWEEN_WORDS = lazy("|".join([*_CHINESE_FILLER.split(), "[的了是和与或及被把将这那在未]"]))
_STOP_WORDS, _SUFFIXES = frozenset(_GRAMMAR.split()), tuple(_ENDINGS.split())

Token = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Wording:
    """`words` and `names` hold the title's telling terms, the latter with one set for each identifier."""

    weights: dict[str, float]
    words: frozenset[str]
    names: frozenset[frozenset[str]]
    texts: tuple[tuple[list[Token], float], ...]  # the title, evidence and fix, each with its weight
    subjects: tuple[frozenset[str], ...]  # the parts of each identifier in the title, but for those of errors
    numbers: tuple[str, ...]  # those in the title, in order

    @cached_property
    def plain(self) -> dict[str, float]:
        """Weights for comparing two findings alone, with no panel to tell which terms are common."""
        found: dict[str, float] = {}
        for tokens, scale in self.texts:
            for position, token in enumerate(tokens):
                for term, weight in _plain_weights(token):
                    found[term] = max(found.get(term, 0), scale * weight / (1 + position / HALF_WEIGHT_AT))
        return found

    def lacks(self, subjects: Iterable[frozenset[str]]) -> list[frozenset[str]]:
        return [parts for parts in subjects if not parts <= self.weights.keys()]


def of(report: ReportedFinding) -> Wording:
    weights: dict[str, float] = {}
    # A title with no term at all can still match its like.
    title = list(_tokens(report.title)) or [((word, 1.0),) for word in report.title[:READ_CHARACTERS].split()]
    texts = ((title, 1.0), (list(_tokens(report.evidence)), DETAIL), (list(_tokens(report.fix)), DETAIL))
    for tokens, scale in texts:
        terms = dict(pair for token in tokens for pair in token)
        for position, (term, weight) in enumerate(terms.items()):
            weights.setdefault(term, scale * weight / (1 + position / HALF_WEIGHT_AT))
    words = frozenset(token[0][0] for token in title if len(token) == 1) - _VAGUE_TERMS
    names = frozenset(frozenset(term for term, _ in token) - _VAGUE_TERMS for token in title if len(token) > 1)
    subjects = tuple(frozenset(term for term, _ in token[1:]) for token in title if token[1:] and not _is_error(token))
    numbers = _NUMBER.findall(without_places(report.title[:READ_CHARACTERS]))
    return Wording(weights, words, names, texts, subjects, tuple(dict.fromkeys(filter(None, numbers))))


def _is_error(token: Token) -> bool:
    return token[0][0].endswith(("error", "exception"))


def _plain_weights(token: Token) -> Iterator[tuple[str, float]]:
    """An identifier counts for less than a word, however long it is: it gives the place and not the fault."""
    for position, (term, _) in enumerate(token):
        weight = NAME_PART if position else WHOLE_NAME if token[1:] else 1.0
        yield term, weight * (COMMON if term in _COMMON_TERMS or _is_error(token) else 1.0)


def in_common(a: Wording, b: Wording) -> int:
    """How many words and identifiers of one title are also in the other."""
    shared = a.words.union(*a.names) & b.words.union(*b.names)
    return min(len(each.words & shared) + sum(not shared.isdisjoint(name) for name in each.names) for each in (a, b))


def numbers_differ(a: Wording, b: Wording) -> bool:
    """As "30% became 70%" does from "70% became 30%"."""
    return bool(a.numbers and b.numbers) and (a.numbers[:2], set(a.numbers)) != (b.numbers[:2], set(b.numbers))


def siblings_named(a: Wording, b: Wording) -> bool:
    """Whether each names an identifier that the other does not, and those two are much alike."""
    pairs = ((one, other) for one in b.lacks(a.subjects) for other in a.lacks(b.subjects))
    return any(len(one & other) >= max(2, max(len(one), len(other)) / 2) for one, other in pairs)


def subjects_differ(a: Wording, b: Wording) -> bool:
    """Whether both name identifiers, and neither mentions any of the other's."""
    return bool(a.subjects and b.subjects) and (*b.lacks(a.subjects), *a.lacks(b.subjects)) == a.subjects + b.subjects


def _tokens(text: str) -> Iterator[Token]:
    """The weighted terms of each word or identifier. Chinese has no spaces, so each pair of characters is a word."""
    text = without_places(unicodedata.normalize("NFKC", text[:READ_CHARACTERS]))
    for token in _TOKEN.findall(text):
        if "\u3400" <= token[0] <= "\u9fff":
            pairs = (run[n : n + 2] for run in _BETWEEN_WORDS.split(token) for n in range(len(run) - 1))
            yield from (((pair, 1.0),) for pair in pairs)
        elif terms := _terms(token):
            yield terms


@lru_cache(maxsize=1 << 16)
def _terms(token: str) -> Token:
    parts = [part.casefold() for part in _PART.findall(token)]
    stems = (_stem(part) for part in parts if part not in _STOP_WORDS)
    terms = tuple((stem, VAGUE if stem in _VAGUE_TERMS else 1.0) for stem in stems)
    return (("=" + "".join(parts), WHOLE_NAME), *terms) if len(parts) > 1 else terms


def _stem(word: str) -> str:
    word = _SAME.get(word, word)
    if word.isdigit():
        return word
    if not word.endswith("ss"):
        word = next((word[: -len(end)] for end in _SUFFIXES if word.endswith(end) and len(word) > len(end) + 2), word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


_VAGUE_TERMS = frozenset(map(_stem, _VAGUE.split()))
_COMMON_TERMS = _VAGUE_TERMS | frozenset(map(_stem, _COMMON.split()))
