"""The variables that agents need in order to be found and to log in. A client may start its servers without them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping

from trinity.agents import cli_string

# These hold no secret, so their values may be printed.
_SETTINGS = r"""(?x)
    (?i:(https?|all|no)_proxy) | NODE_EXTRA_CA_CERTS | SSL_CERT_(FILE|DIR) | (REQUESTS|CURL|AWS)_CA_BUNDLE
  | XDG_(CONFIG|DATA|STATE|CACHE)_HOME | CLAUDE_CONFIG_DIR | (CODEX|GEMINI_CLI|QWEN|HERMES)_HOME
  | OPENCODE_CONFIG(_DIR)? | CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY)|SKIP_\w+_AUTH)
  | CLOUD_ML_REGION | VERTEX_REGION_\w+ | CLOUDSDK_CONFIG
  | AWS_((DEFAULT_)?(PROFILE|REGION)|ROLE_ARN|\w+_FILE) | GCLOUD_PROJECT | ANTHROPIC_VERTEX_PROJECT_ID
  | GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_(PROJECT(_ID)?|LOCATION|QUOTA_PROJECT)|GENAI_USE_\w+)
  | (ANTHROPIC|OPENAI|GEMINI|GOOGLE|QWEN)(_\w+)?_(BASE_URL|MODEL) | TRINITY_(CLAUDE_CODE_\w+|LEASE_SECONDS)
"""
# These may, so only their names are.
_CREDENTIALS = r"""(?x)
    (ANTHROPIC|AWS|AZURE|CLOUDSDK|GOOGLE|OPENAI)_\w+ | CLAUDE_CODE_(OAUTH|CLIENT)_\w+ | \w+_API_KEY
  | (CODEX|GEMINI|DASHSCOPE|FACTORY|DEEPSEEK|OPENROUTER)(_\w+)?_(KEY|TOKEN|URL|MODEL)
"""


def settings(environment: Mapping[str, str]) -> dict[str, str]:
    """Those that can be written out, in a form that holds in any folder."""
    folders = [folder for folder in environment.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]
    found = {"PATH": os.pathsep.join(dict.fromkeys(folders))} if folders else {}
    for name, value in sorted(environment.items()):
        if value and re.fullmatch(_SETTINGS, name):
            if re.search("_(HOME|DIR|FILE|CONFIG|CERTS|BUNDLE|CREDENTIALS)$", name):
                found.update({name: os.path.abspath(value)} if os.path.isabs(value) or os.path.exists(value) else {})
            elif not re.search("[@?]", value) and cli_string.masked(f"A={value}") == f"A={value}":
                found[name] = value
    return found


def secrets(environment: Mapping[str, str], configured: Iterable[str]) -> list[str]:
    """The names of the rest, among them those that the `configured` texts refer to."""
    named = {name for text in configured for name in cli_string.variables(text)} - {"HOME", "PWD"}
    needed = (name for name in environment if name in named or _is_for_agents(name))
    return sorted(set(needed) - settings(environment).keys())


def _is_for_agents(name: str) -> bool:
    return bool(re.fullmatch(_SETTINGS, name) or re.fullmatch(_CREDENTIALS, name))
