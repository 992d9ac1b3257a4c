"""Hand work to other agent CLIs and get back a result that you can trust."""

__version__ = "0.1.0"
