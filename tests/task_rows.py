"""Tasks for tests of the bus, with each field named as its column is."""

from trinity.model import GROUPS, Task


def task(task_id="aaaa", **fields):
    groups = {
        name: group(**{key: fields.pop(key) for key in group._fields if key in fields})
        for name, group in GROUPS.items()
    }
    return Task(task_id, "user", "mock", None, "prompt", "/", **groups)._replace(**fields)
