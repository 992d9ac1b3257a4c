"""The hook that copilot runs before each shell command. Its arguments are the allowed commands."""

import json
import sys

from trinity.agents.allowing import permits
from trinity.agents.clis.event import Event


def main() -> None:
    given = Event(json.load(sys.stdin.buffer))["toolArgs"]
    given = Event(json.loads(given.text)) if given.text else given  # older versions send it as JSON text
    # With no decision, the user's own rules apply.
    print(json.dumps({"permissionDecision": "allow"} if permits(sys.argv[1:], given["command"].text) else {}))
