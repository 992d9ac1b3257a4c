"""Recognising secrets, by a file's name and by its text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from trinity.patterns import lazy

# What follows `sk-` in a name such as the CSS class sk-toggleable__label-arrow.
_WORDS = r"(?:[a-z]{1,14}[_-]{1,2}){1,8}(?:[a-z]{1,14}|\d{1,3})(?![\w-])"
KEY = lazy(
    # It may follow an escape such as \n, as it does inside JSON.
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))"
    rf"(?:sk-(?!{_WORDS})"
    r"[\w-]{20,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}"
    r"|[sr]k_live_[A-Za-z0-9]{16,}|(?:glpat-|pypi-AgE)[\w-]{20,}|(?:npm|hf|gsk|whsec|shpat|dop_v1)_[A-Za-z0-9]{30,}"
    r"|AKIA[A-Z0-9]{16}(?<!EXAMPLE)\b|AIza[\w-]{35}|xox[abprs]-[\w-]{20,})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----",
    re.ASCII,
)
_ASSIGNMENT = lazy(
    r"""(?x) (?: (?<![A-Za-z0-9]) | (?<=[a-z])(?=[A-Z]) )
    (?i: api[_-]?key | token | secret(?:_?access)?(?:_?key)? | password ) ["']?
    (?: [ \t]*:[ \t]*[\w\[\]]{1,40}[ \t]+=  |  [ \t]*(?: := | => | [:=] ) ) [ \t]*
    (?: [bru]?"([^"\n]{4,500})" | [bru]?'([^'\n]{4,500})' | ([^\s"',;]{4,500}) )"""
)
# A reference to a secret, a blank to fill in, or a word of configuration such as `id-token: write`.
_NO_VALUE = lazy(r"(?i)\$[\w{(].*|<.*>|.*\{\{?[^{}]*\}.*|%.*[%s]|[*.…x]+|true|false|null|none|read|write|\s.*")
_SECRET_FILE = lazy(
    r"(^|/)(\.env(rc|\.(?!example$|sample$|template$|dist$)[^/]*)?|[^/]*\.(env|pem|key|p12|pfx|jks|keystore|tfvars)"
    r"|id_(rsa|dsa|ecdsa|ed25519)|\.(netrc|npmrc|pypirc|pgpass|git-credentials|htpasswd)|auth\.json"
    r"|([^/]*[._-])?(secrets?|credentials)(\.(json|ya?ml|toml|ini|txt))?|\.(secrets|ssh|aws)/.*)$"
)
# A translation such as locales/de/auth.json is named after a page of the program.
_TRANSLATION = lazy(r"(^|/)(_?locales?|i18n|l10n|langs?|translations)/(.*/)?(auth|credentials|secrets?)\.\w+$")
# The files of secrets that also decide what is run, or where it comes from.
_ALSO_SETTINGS = lazy(r"(\.envrc|\.tfvars|\.npmrc|\.pypirc|\.(ssh|aws)/(config|rc|authorized_keys))$")
_SOURCE = lazy(
    r"\.(py|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|rb|c|cc|cpp|h|hpp|m|cs|swift|dart|php|pl|lua|exs?|sql)$"
)
_RUNNABLE = lazy(r"\.(sh|bash|zsh|ps1|bat|mk|tf|gradle|html)$|(^|/)(Makefile|Dockerfile|\.github/.*)$")
_SECRET_NAME = r"(?:(?:^|[_-]|api)(?:key|key_id|token|secret|credentials?|auth|headers)|password|passwd)"
_WITHIN = lazy(
    rf"""(?i)\bbearer +([^\s'"]+)|://[^/\s:@]+:([^/\s]+)@|{_SECRET_NAME}["']?[ \t]*[:=][ \t]*["']?([^\s'"]+)"""
)
_RANDOM = lazy(r"(?=.*\d.*\d)[\w-]{12,}")
_WEB_TOKEN = lazy(r"(?<![\w-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*|(?<=Authorization: Basic )[\w+/=]{8,}")
MASK = "***"


def is_code(name: str) -> bool:
    return bool(_SOURCE.search(name) or _RUNNABLE.search(name))


def values(named: Iterable[tuple[str, str]]) -> list[str]:
    """The secrets among variables or options, by name or by form. Longest first, as one may hold another."""
    found: set[str] = set()
    for name, value in named:
        found.update([value] if re.search(f"(?i){_SECRET_NAME}$", name) else [], map("".join, _WITHIN.findall(value)))
    return sorted(filter(_is_distinctive, found), key=len, reverse=True)


def _is_distinctive(value: str) -> bool:
    """Short words, plain words and paths are not masked, since they also occur in ordinary text."""
    return len(value) >= 8 and not re.fullmatch("[a-z]{,15}", value) and not os.path.exists(value)


def masked(text: str, known: Iterable[str]) -> str:
    """Mask the `known` secrets, and also the start of one where the text was cut in the middle of it."""
    for value in known:
        text = text.replace(value, MASK)
        if value[:8] in text:
            starts = "|".join(re.escape(value[:length]) for length in range(min(len(value), 200), 7, -1))
            text = re.sub(f"(?:{starts})(?=…)", MASK, text)
    return text


def masked_output(text: str) -> str:
    """A command's output, without our environment's secrets or anything else that looks like one."""
    inline = (found for line in text.splitlines() for found in values([("", line)]))
    return KEY.sub(MASK, masked(text, [*values(os.environ.items()), *inline]))


def masked_prose(text: str) -> str:
    """`masked_output`, and also without web tokens or the literals that quoted code gives to a secret's name."""
    literals = {
        double or single or bare
        for double, single, bare in _ASSIGNMENT.findall(text.replace("`", " "))
        if not bare or _RANDOM.fullmatch(bare)
    }
    if secrets := sorted((each for each in literals if not _NO_VALUE.fullmatch(each)), key=len, reverse=True):
        text = re.sub(rf"(?<!\w)(?:{'|'.join(map(re.escape, secrets))})(?!\w)", MASK, text)
    return _WEB_TOKEN.sub(MASK, masked_output(text))


def has_secret_name(path: str) -> bool:
    return bool(_SECRET_FILE.search(path.lower())) and not _TRANSLATION.search(path.lower())


def is_playbook(path: str, text: str) -> bool:
    """Whether a YAML file is a list of Ansible plays or tasks."""
    step = r"(?m)^[- ] (tasks|roles|(ansible\.builtin\.)?(shell|command)):"
    return path.endswith((".yml", ".yaml")) and bool(re.search(r"(?m)^- ", text) and re.search(step, text))


def holds_only_credentials(path: str) -> bool:
    return has_secret_name(path) and not is_code(path) and not _ALSO_SETTINGS.search(path.lower())


def holds_key(text: str) -> bool:
    """Whether `text` has a key in some vendor's format."""
    return bool(KEY.search(text))


def found_in(name: str, text: str) -> bool:
    """Whether the text of the file called `name` holds a key, or gives a secret a value."""
    if holds_key(text):
        return True
    for double, single, bare in _ASSIGNMENT.findall(text):
        # In source code a bare word is a variable or a type, unless it looks random.
        literal = _RANDOM.fullmatch(bare) if _SOURCE.search(name) else re.match(r"[^=`|\[({<]", bare)
        if (literal or not bare) and not _NO_VALUE.fullmatch(double or single or bare):
            return True
    return False
