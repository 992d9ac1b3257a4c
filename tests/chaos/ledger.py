"""What the fake agents say that they did. `agent.sh` writes it."""

from typing import NamedTuple


class Entry(NamedTuple):
    event: str  # start or end
    task: str
    job: str
    part: str
    step: str  # tells apart the runs of one part in a job. For a reviewer or a check: whose work it saw
    guard: str
    supervisor: str  # or worker
    code: str
    said: str
    cwd: str


def read(path):
    return [Entry(*line.split(" ", len(Entry._fields) - 1)) for line in path.read_text().splitlines()]
