# The zipapp's __main__.py. It stands in for shiv's, which costs three Python start-ups on every call.
# Any Python must be able to parse this file, so that an old one gets the message below.
import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    found = ".".join(map(str, sys.version_info[:2]))
    sys.exit("trinity: Python 3.9 or newer is needed, and this is " + found + ". Run it with a newer python3.")
if os.name == "nt":
    sys.exit("trinity: Windows is not supported. Run it in WSL, or on Linux or macOS.")

BUILD = "@BUILD@"
archive = os.path.abspath(sys.path[0])
state = os.environ.get("TRINITY_HOME") or os.environ.get("TRINITY_LITE_HOME") or "~/.trinity-lite"
# One folder for each build, so that installing another never changes the code under a running task.
folder = os.path.abspath(os.path.expanduser(os.environ.get("SHIV_ROOT") or os.path.join(state, "app")))
folder = os.path.join(folder, BUILD)
ready = os.path.join(folder, "ready." + str(sys.implementation.cache_tag))

if not os.path.exists(ready):
    from zipapp_unpack import unpack

    folder = unpack(archive, folder, ready)
sys.path[0] = os.path.join(folder, "site-packages")
if folder != archive:
    import fcntl

    fcntl.flock(os.open(sys.path[0], os.O_RDONLY), fcntl.LOCK_SH)  # tells other builds that this one is in use

from trinity.cli.main import launch  # noqa: E402

launch()
