"""What is added to a reviewer's prompt. Every supervisor loads this module, so it imports nothing."""

# The example is not valid JSON on purpose: a reviewer that echoes it has given no verdict.
ADDENDUM = """

## How to answer

End your answer with one fenced json block of this shape, and write nothing after it:

```json
{
  "decision": <"PASS" or "FIX">,
  "weighted_score": <0 to 10>,
  "blocking": [{"title": <the fault, in a line>, "evidence": <path:line, and what is there>, "fix": <how>}],
  "advisories": [<as above, for what need not block>],
  "confidence": <0 to 1>
}
```

Both lists are required and may be empty. Any blocking finding means FIX. An answer without this block is not
a pass.
"""
