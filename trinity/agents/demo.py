"""The two mock agents of `demo`. They call no model, and know only the demo's repository."""

import json
import sys

_FLAWED = "def mean(values):\n    return sum(values) / len(values)\n"
_MENDED = "def mean(values):\n    return sum(values) / len(values) if values else 0.0\n"


def main() -> None:
    role, prompt = sys.argv[1], sys.stdin.read()
    if role == "author":
        with open("stats.py", "w", encoding="utf-8") as file:
            file.write(_MENDED if "was not accepted" in prompt else _FLAWED)
        print("[mock:author] Wrote mean() in stats.py.")
        return
    with open("stats.py", encoding="utf-8") as file:
        sound = "if values" in file.read()
    finding = {"title": "mean([]) divides by zero", "evidence": "stats.py:2", "fix": "return 0.0 for no values"}
    block = {"decision": "PASS" if sound else "FIX", "weighted_score": 9 if sound else 4}
    print("[mock:reviewer] I read stats.py.")
    print(f"```json\n{json.dumps({**block, 'blocking': [] if sound else [finding], 'advisories': []})}\n```")
