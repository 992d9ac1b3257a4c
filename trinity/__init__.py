"""Hand work to other agent CLIs and get back a result that you can trust."""

__version__ = "0.2.0"
__all__ = ["TrinityBus", "resolve_route", "run_doctor", "run_once", "run_review_flow"]

TYPE_CHECKING = False  # as `typing` has it, which is slow to load
if TYPE_CHECKING:
    from trinity.api import TrinityBus, resolve_route, run_doctor, run_once, run_review_flow


def __getattr__(name: str) -> object:
    """Load the Python API only for those who use it."""
    if name not in __all__:
        raise AttributeError(f"module 'trinity' has no attribute '{name}'")
    from trinity import api

    return getattr(api, name)
