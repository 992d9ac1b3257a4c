"""Python runs this at start. It loads our hooks, then the `sitecustomize` that it hides. Any Python must parse it."""

import os
import sys

if sys.hexversion >= 0x03070000:
    __import__("_trinity_hooks.imports")
sys.path[:] = [each for each in sys.path if each != os.path.dirname(__file__)]
this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
