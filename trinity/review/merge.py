"""Telling which reports are about the same problem: average-linkage clustering, the most alike first."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field

from trinity.review import likeness
from trinity.review.findings import ReportedFinding
from trinity.review.places import Place

THRESHOLD = 0.055
# A reviewer rarely reports one problem twice. Each reviewer that two clusters share scales their likeness by this.
REPEAT = 0.85
# Such clusters must also be about as alike as their own members are.
COHESION = 0.25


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
    for a, b, value in likeness.pairs(ordered):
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
