"""Telling `auth` and `quota` from other errors. Only ever given error text, never an answer."""

from __future__ import annotations

import re

from trinity.model import Failure

_BY_STATUS = {401: Failure.AUTH, 403: Failure.AUTH, 402: Failure.QUOTA, 429: Failure.QUOTA}
# Not a line number, a port, or part of a path or a longer number.
_STATUS = r"(?<![\w./-])(?<!\w:)(?<!line )(40[123]|429)(?![\w/-]|\.\w)"
_FILE_NAME = r"[a-z]/|\.[a-z]{1,5}\.?$"
_QUOTA = (
    r"\b(?<!disk )(quota|rate[ _-]?limit\w*|too many requests|resource_exhausted|usage limit|credit balance"
    r"|insufficient[ _](quota|credits?|balance|funds)|out of (credits|(extra )?usage)|usage_limit\w*"
    r"|(hit|reached) your (?!context)([\w'’-]+ ){0,3}(limit|budget)|spend(ing)? (cap|limit)|payment required)\b"
)
_AUTH = (
    r"\b(unauthori[sz]ed|unauthenticated|forbidden|failed to authenticate"
    r"|authentication[ _]?(\w+ )?(error|fail\w*|required|expired|invalid)|(invalid|missing) (\w+ ){0,3}authentication"
    r"|not (logged in|authenticated)|please (log ?in|sign in)|run /login|auth (error|failed|method|type)"
    r"|(invalid|incorrect|missing|expired|no) (x-)?(api[ _-]?key|key|credentials)"
    r"|api[ _-]?key (is )?(not valid|invalid|missing|expired|not set|required)"
    r"|(log ?in|sign in) again|re-?authenticate|authori[sz]ation (is )?required|invalid_grant"
    r"|(refresh|access|oauth|auth) token (\w+ ){0,3}(used|expired|revoked|invalid\w*|refreshed)"
    r"|(credentials?|login) (\w+ ){0,2}(expired|revoked|invalid|missing|not found)"
    r"|(missing|specify the|set the) (environment variable\W+)?\W?\w+_(API_KEY|TOKEN))\b"
)
_OUT_OF_CONTEXT = (
    r"(?i)\b(prompt|input|conversation) (is )?too (long|large)|\bcontext[ _](length|window|limit|size)"
    r"|\binput token count.{0,40}exceeds|\brange of input length|\bsession token limit"
)


def out_of_context(message: str) -> bool:
    """Whether an error says that the conversation no longer fits in the model's context."""
    return bool(re.search(_OUT_OF_CONTEXT, message))


def classify_text(text: str) -> Failure:
    """For what any program printed. There a bare number may be the agent's own work: "expected 200, got 403"."""
    about_a_request = r"(?im)\b(http\S*|api|status|error|code|failed|failure)\W{1,4}(code\W+)?4\d\d\b|^\W*4\d\d\b"
    return classify(text, None if re.search(about_a_request, text) else 0)


def classify(message: str, status: int | None = None) -> Failure:
    # The name of a file, such as src/quota.py, says nothing about the error.
    message = re.sub(r"[\w./-]+", lambda word: "FILE" if re.search(_FILE_NAME, word[0]) else word[0], message)
    # Quota first: vendors send it with 403 too, and their advice for it mentions authentication.
    if status != 401 and re.search(_QUOTA, message, re.IGNORECASE):
        return Failure.QUOTA
    if status is None and out_of_context(message):  # its numbers count tokens
        return Failure.ERROR
    if status is None and (found := re.search(_STATUS, message)):
        status = int(found[1])
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    return Failure.AUTH if re.search(_AUTH, message, re.IGNORECASE) else Failure.ERROR
