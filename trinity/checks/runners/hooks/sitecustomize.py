"""Python runs this at start. It loads our hooks, then the `sitecustomize` that it hides. Any Python must parse it."""

import os
import sys

if sys.hexversion >= 0x03070000 and "_trinity_hooks" not in sys.modules:
    path = os.path.join(__import__("_trinity_hooks").__path__[0], "imports.py")
    with open(path, "rb") as file:  # compiled as imports.py compiles the other hooks
        exec(compile(file.read(), "memory:trinity", "exec"), {"__name__": "_trinity_hooks.imports", "__file__": path})
sys.path[:] = [each for each in sys.path if each != os.path.dirname(__file__)]
this = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
