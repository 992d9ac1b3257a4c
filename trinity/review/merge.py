"""Telling which reports are about the same problem.

Each pair that is worth comparing gets a likeness. Average-linkage clustering then joins them, the most alike first.
"""

from __future__ import annotations

import heapq
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from trinity.review import wording
from trinity.review.findings import Place, ReportedFinding
from trinity.review.wording import Wording

THRESHOLD = 0.075
# Titles that name different identifiers or numbers may be about the same mistake in two places.
DIFFERING = 0.5
# A reviewer rarely reports one problem twice. Each reviewer that two clusters share scales their likeness by this.
REPEAT = 0.85
# Such clusters must also be about as alike as their own members are.
COHESION = 0.25
# For each report, the most index entries to read and other reports to compare. This keeps the time linear.
LOOKUPS = 300
CANDIDATES = 30
NEAR_LINES, FAR_LINES = 3, 30
NEAR, FAR = 2.0, 0.4
# Titles this alike need no second word in common.
PLAINLY_ALIKE = 0.6
# Long titles share more by chance: one more word is asked for with each this many.
WORDS_PER_CHANCE = 6

Vector = dict[str, float]


@dataclass
class _Cluster:
    members: list[int]
    providers: set[str]
    files: set[Place]
    # The likeness at which it was formed.
    cohesion: float = 0.0
    # For each other cluster, the sum over their pairs of reports.
    links: dict[int, float] = field(default_factory=dict)


def merge(reports: Iterable[ReportedFinding]) -> list[list[ReportedFinding]]:
    """Every report, in one list for each distinct problem. The report that best stands for it comes first."""
    ordered = sorted(reports)  # so that no tie is decided by the order of the reviewers
    clusters = {
        n: _Cluster([n], {report.provider}, {Place(place.path) for place in report.places})
        for n, report in enumerate(ordered)
    }
    alike: list[dict[int, float]] = [{} for _ in ordered]
    for a, b, value in alike_pairs(ordered):
        alike[a][b] = alike[b][a] = clusters[a].links[b] = clusters[b].links[a] = value
    _agglomerate(clusters)

    def typical_first(members: list[int]) -> list[ReportedFinding]:
        inside = set(members)
        support = {n: sum(value for other, value in alike[n].items() if other in inside) for n in members}
        ranked = sorted(members, key=lambda n: (not ordered[n].blocking, -support[n], n))
        return [ordered[n] for n in ranked]

    return [typical_first(cluster.members) for cluster in clusters.values()]


def _agglomerate(clusters: dict[int, _Cluster]) -> None:
    queue: list[tuple[float, int, int]] = []

    def offer(name: int) -> None:
        cluster = clusters[name]
        for other, total in cluster.links.items():
            if other < name and (value := _linkage(cluster, clusters[other], total)) >= THRESHOLD:
                heapq.heappush(queue, (-value, other, name))

    for name in clusters:
        offer(name)
    name = len(clusters)
    while queue:
        value, a, b = heapq.heappop(queue)
        if a not in clusters or b not in clusters or _in_other_files(clusters[a], clusters[b]):
            continue
        one, other = clusters.pop(a), clusters.pop(b)
        joined = _Cluster(one.members + other.members, one.providers | other.providers, one.files | other.files, -value)
        for old, links in ((a, one.links), (b, other.links)):
            for neighbour, total in links.items():
                if neighbour in clusters:
                    del clusters[neighbour].links[old]
                    joined.links[neighbour] = clusters[neighbour].links[name] = joined.links.get(neighbour, 0) + total
        clusters[name] = joined
        offer(name)
        name += 1


def _linkage(a: _Cluster, b: _Cluster, total: float) -> float:
    mean = total / (len(a.members) * len(b.members))
    repeats = len(a.providers & b.providers)
    if repeats and mean < COHESION * max(a.cohesion, b.cohesion):
        return 0.0
    return mean * REPEAT**repeats


def _in_other_files(a: _Cluster, b: _Cluster) -> bool:
    """The same mistake in two files needs two fixes."""
    return bool(a.files and b.files) and not any(one.same_file(other) for one in a.files for other in b.files)


def alike_pairs(reports: Sequence[ReportedFinding]) -> Iterator[tuple[int, int, float]]:
    """Two positions in `reports`, the lower first, and a likeness above 0."""
    wordings = [wording.of(report) for report in reports]
    vectors = _vectors(reports, wordings)
    for a, b in _candidates(vectors):
        one, other = vectors[a], vectors[b]
        cosine = math.fsum([one[term] * other[term] for term in one.keys() & other.keys()])
        if alike := _likeness(cosine, reports[a], reports[b], wordings[a], wordings[b]):
            yield a, b, alike


def _likeness(cosine: float, a: ReportedFinding, b: ReportedFinding, said_a: Wording, said_b: Wording) -> float:
    gap = _lines_apart(a, b)
    if a.provider == b.provider:
        # A reviewer who lists two findings means two, unless it only repeats itself.
        return 1.0 if (a.title, a.places) == (b.title, b.places) else 0.0
    near = gap is not None and gap <= NEAR_LINES
    # One shared word may be chance, and one identifier only gives a place. A word is enough if the lines agree too.
    needed = 2 + min(len(each.words) + len(each.names) for each in (said_a, said_b)) // WORDS_PER_CHANCE
    enough = wording.in_common(said_a, said_b) >= needed or (near and said_a.words & said_b.words)
    if not (enough or cosine >= PLAINLY_ALIKE or a.title == b.title):
        return 0.0
    if any(test(said_a, said_b) for test in (wording.numbers_differ, wording.siblings_named, wording.subjects_differ)):
        cosine *= DIFFERING
    return cosine * (NEAR if near else FAR if gap is not None and gap > FAR_LINES else 1.0)


def _lines_apart(a: ReportedFinding, b: ReportedFinding) -> int | None:
    """None unless both cite lines of one file."""
    gaps = [
        max(0, one.line - other.end, other.line - one.end)
        for one in a.places
        for other in b.places
        if one.line and other.line and one.same_file(other)
    ]
    return min(gaps, default=None)


def _vectors(reports: Sequence[ReportedFinding], wordings: Sequence[Wording]) -> list[Vector]:
    """TF-IDF within the panel, of unit length."""
    uses = Counter(term for each in wordings for term in each.weights)
    said = {(term, report.provider) for report, each in zip(reports, wordings) for term in each.weights}
    users = Counter(term for term, _ in said)
    rarity = {term: _rarity(len(reports), count, users[term]) for term, count in uses.items()}
    vectors = []
    for each in wordings:
        vector = {term: weight * rarity[term] for term, weight in each.weights.items()}
        length = math.hypot(*vector.values())
        vectors.append({term: weight / length for term, weight in vector.items()})
    return vectors


def _rarity(reports: int, uses: int, users: int) -> float:
    """A term that many reviewers use once may name what they agree on. One that a reviewer keeps using names little."""
    return math.log((reports + 1) * math.sqrt(users) / uses) * math.sqrt(users / uses)


def _candidates(vectors: Sequence[Vector]) -> list[tuple[int, int]]:
    index: defaultdict[str, list[int]] = defaultdict(list)
    for position, vector in enumerate(vectors):
        for term in vector:
            index[term].append(position)
    found: set[tuple[int, int]] = set()
    for position, vector in enumerate(vectors):
        scores: defaultdict[int, float] = defaultdict(float)
        left = LOOKUPS
        for term in sorted(vector, key=lambda term: len(index[term])):
            # Of too many, the nearest: reports are sorted by title.
            start = max(0, min(bisect_left(index[term], position) - left // 2, len(index[term]) - left))
            holders = index[term][start : start + left]
            for other in holders:
                scores[other] += vector[term] * vectors[other][term]
            if not (left := left - len(holders)):
                break
        scores.pop(position, None)
        best = heapq.nlargest(CANDIDATES, scores, key=scores.__getitem__)
        found.update((other, position) if other < position else (position, other) for other in best)
    return sorted(found)
