"""Recognising secrets, by a file's name and by its text."""

from __future__ import annotations

import os
import re

_KEY = re.compile(
    # It may follow an escape such as \n, as it does inside JSON.
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:sk-[\w-]{20,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}"
    r"|AKIA[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abprs]-[\w-]{20,})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----",
    re.ASCII,
)
_ASSIGNMENT = re.compile(
    r"""(?x) (?: (?<![A-Za-z0-9]) | (?<=[a-z])(?=[A-Z]) )
    (?i: api[_-]?key | token | secret(?:_?access)?(?:_?key)? | password ) ["']?
    (?: [ \t]*:[ \t]*[\w\[\]]{1,40}[ \t]+=  |  [ \t]*(?: := | => | [:=] ) ) [ \t]*
    (?: [bru]?"([^"\n]{4,500})" | [bru]?'([^'\n]{4,500})' | ([^\s"',;]{4,500}) )"""
)
# A reference to a secret, a blank to fill in, or a word of configuration such as `id-token: write`.
_NO_VALUE = re.compile(r"(?i)\$[\w{(].*|<.*>|.*\{\{?[^{}]*\}.*|%.*[%s]|[*.…x]+|true|false|null|none|read|write|\s.*")
_SECRET_FILE = re.compile(
    r"(^|/)(\.env(rc|\.(?!example$|sample$|template$|dist$)[^/]*)?|[^/]*\.(env|pem|key|p12|pfx|jks|keystore|tfvars)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|\.(netrc|npmrc|pypirc|pgpass|git-credentials|htpasswd)|auth\.json"
    r"|([^/]*[._-])?(secrets?|credentials)(\.(json|ya?ml|toml|ini|txt))?|\.(secrets|ssh|aws)/.*)$"
)
_SOURCE = (
    ".py",
    ".js",
    ".jsx",
    ".ts",
    ".tsx",
    ".go",
    ".rs",
    ".java",
    ".kt",
    ".rb",
    ".c",
    ".cpp",
    ".cs",
    ".swift",
    ".php",
)


def is_source(name: str) -> bool:
    return os.path.splitext(name)[1] in _SOURCE


def has_secret_name(path: str) -> bool:
    return bool(_SECRET_FILE.search(path.lower()))


def holds_key(text: str) -> bool:
    """Whether `text` has a key in some vendor's format."""
    return bool(_KEY.search(text))


def found_in(name: str, text: str) -> bool:
    """Whether the text of the file called `name` holds a key, or gives a secret a value."""
    if holds_key(text):
        return True
    for double, single, bare in _ASSIGNMENT.findall(text):
        # In source code a bare word is a variable or a type, unless it looks random.
        literal = re.fullmatch(r"(?=.*\d.*\d)[\w-]{12,}", bare) if is_source(name) else re.match(r"[^=`|\[({<]", bare)
        if (literal or not bare) and not _NO_VALUE.fullmatch(double or single or bare):
            return True
    return False
