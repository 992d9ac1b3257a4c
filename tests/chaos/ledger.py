"""What the fake agents say that they did. `agent.sh` writes it."""

from typing import NamedTuple


class Entry(NamedTuple):
    event: str  # start or end
    task: str
    job: str
    part: str
    piece: str  # of a job that has several
    step: str  # tells apart the runs of one part in a job: for most, whose work it found, joined by +
    heard: str  # "steer" if its prompt had one
    guard: str
    supervisor: str  # or worker
    code: str
    said: str
    cwd: str


def read(path):
    return [Entry(*line.split(" ", len(Entry._fields) - 1)) for line in path.read_text().splitlines()]
