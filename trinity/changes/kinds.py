"""Which files outside git are not anyone's work, going by their names."""

from trinity.patterns import lazy
from trinity.sensitive import is_code

_OURS = lazy(
    r"(^|/)(\.claude/(trinity-zc\.json|\.trinity[\w-]*\.json\.tmp)$|\.trinity/reviews/|\.trinity-merge-\w+/"
    r"|proof-[0-9a-f]{12}\.(json|md|html)$)"
)
_CACHES = lazy(
    r"(^|/)((__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.nyc_output)/"
    r"|(\.coverage(\.[^/]*\d[^/]*)?|\.DS_Store|\.[^/]+\.sw[a-p]|\.#[^/]+)$)"
)
_INSTALLED = lazy(r"(^|/)(node_modules|\.?venv|\.tox|\.trinity-env|[^/]+\.egg-info)/")
_BUILT = lazy(r"(^|/)(dist|_?build|target|coverage|htmlcov|\.(next|nuxt|gradle|cache|turbo))/")
_COMPILED = lazy(r"\.(o|a|so|dylib|pyc|class|log|tsbuildinfo)$")


def is_ours(path: str) -> bool:
    """Source code never is, wherever it has been put."""
    return bool(_OURS.search(path)) and (path.endswith(".html") or not is_code(path))


def is_noise(path: str) -> bool:
    """Trinity's own files, and what a project's tests or an open editor leave lying about."""
    return is_ours(path) or (bool(_CACHES.search(path)) and not is_code(path))


def is_installed(path: str) -> bool:
    return bool(_INSTALLED.search(path))


def is_built(path: str) -> bool:
    return bool(_BUILT.search(path))


def is_replaceable(path: str) -> bool:
    """Whether an ignored file, or a folder with its slash, is one that an install or a build makes again."""
    return is_installed(path) or is_built(path) or bool(_COMPILED.search(path))
