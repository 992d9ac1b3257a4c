"""Review directories, written as a panel would leave them."""

import json

from support import SENTINEL, write_json


def block(**changes):
    fields = {"decision": "PASS", "weighted_score": 9, "blocking": [], "advisories": [], **changes}
    return f"```json\n{json.dumps(fields)}\n```"


def finding(title, evidence="", fix=""):
    return {"title": title, "evidence": evidence, "fix": fix}


def fix(*blocking, advisories=()):
    return block(decision="FIX", weighted_score=4, blocking=blocking, advisories=advisories)


def write_review(folder, answers, **metadata):
    """An answer is a reviewer's text, or the fields of its result with the text under `answer`."""
    (folder / "raw").mkdir(parents=True)
    results = []
    for provider, given in answers.items():
        fields = {"answer": given} if isinstance(given, str) else dict(given)
        if "answer" in fields:
            raw = fields.pop("answer") + SENTINEL + fields.pop("stderr", "")
            (folder / "raw" / f"{provider}.txt").write_text(raw, encoding="utf-8")
        results.append({"provider": provider, "returncode": 0, "raw": f"raw/{provider}.txt", **fields})
    write_json(folder / "metadata.json", {"scope": ".", "providers": list(answers), "results": results, **metadata})
    return folder
