"""Starts Trinity's processes as forks, because loading Python and Trinity costs more than most commands do.

A server loads the unpacked zipapp once. Each command and each supervisor is a fork of it, and each guard is a fork
of its supervisor. They are still separate processes, with their own environment, folder, streams and exit code.
Agents, checks, git and any `trinity` that an agent runs start as usual.

The server is this file, run as a program. Forking pytest instead would copy its threads and patches, and SQLite
does not allow a fork to use a database that its parent has open.
"""

import ctypes
import fcntl
import gc
import importlib
import inspect
import marshal
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import partial
from types import SimpleNamespace

# The server's whole environment is one variable of this size, which each fork overwrites with its own.
ROOM = 16_000
LAUNCH = "from trinity.cli.main import launch; launch()"
_POPEN_ARGUMENTS = inspect.signature(subprocess.Popen._execute_child)


@contextmanager
def server(packages):
    """Runs a server for the code in the folder `packages`, and gives its address."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listener:
        address = os.path.join(folder, "forks")  # pytest's own folders are too long for a socket's name
        listener.bind(address)
        listener.listen(128)
        command = [sys.executable, "-I", "-S", "-X", "utf8", __file__, str(packages), str(listener.fileno())]
        options = {"env": {"ROOM": " " * ROOM}, "stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        with subprocess.Popen(command, pass_fds=[listener.fileno()], **options):
            listener.close()
            yield address


class Fork(subprocess.Popen):
    """A `Popen` of the zipapp or of an `own_process` command, which the server at `address` starts."""

    def __init__(self, address, args, **options):
        self._server = socket.socket(socket.AF_UNIX)
        self._server.connect(address)
        super().__init__(args, **options)

    def _execute_child(self, *args):
        given = SimpleNamespace(**_POPEN_ARGUMENTS.bind(self, *args).arguments)
        assert not given.preexec_fn, "this test needs the `zipapp` marker"
        streams = enumerate((given.p2cread, given.c2pwrite, given.errwrite))
        files = {number: number if ours == -1 else ours for number, ours in streams}
        files.update({number: number for number in given.pass_fds})
        os.umask(umask := os.umask(0o077))
        env = {name: os.fspath(value) for name, value in given.env.items()}
        order = (given.args, env, os.fspath(given.cwd), umask, given.start_new_session, list(files))
        socket.send_fds(self._server, [b"."], list(files.values()))
        self._server.sendall(marshal.dumps(order))
        self._close_pipe_fds(
            given.p2cread, given.p2cwrite, given.c2pread, given.c2pwrite, given.errread, given.errwrite
        )
        self.pid = self._number()

    def _number(self):
        return int(self._server.recv(10, socket.MSG_WAITALL))

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._server], [], [], None if timeout is None else max(timeout, 0))[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._server:
                self.returncode = self._number()
        return self.returncode

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            self.wait(0)
        return self.returncode


def subprocess_with(popen):
    """A stand-in for the `subprocess` module, to patch into one of Trinity's modules."""
    return SimpleNamespace(**{**vars(subprocess), "Popen": popen})


def _fork_here(args, *, env, pass_fds, **options):
    """A guard has to be its supervisor's child. `Popen` forks and sets up, and we take over before its exec."""
    return subprocess.Popen(
        args, pass_fds=pass_fds, restore_signals=False, preexec_fn=lambda: _become(args, env, pass_fds), **options
    )


def _serve(packages, listener):
    sys.path.insert(0, packages)
    for module in pkgutil.walk_packages([os.path.join(packages, "trinity")], "trinity."):
        if not module.name.endswith((".__main__", ".sitecustomize")) and ".hooks.in_" not in module.name:
            importlib.import_module(module.name)
    sys.modules["trinity.runner.detach"].subprocess = subprocess_with(partial(Fork, listener.getsockname()))
    sys.modules["trinity.runner.guard"].subprocess = subprocess_with(_fork_here)

    clients = {}
    child_ended, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    # Our stdin closes when pytest ends, in whatever way.
    while 0 not in (ready := select.select([0, listener, child_ended], [], [])[0]):
        if listener in ready:
            client = listener.accept()[0]
            if not (pid := os.fork()):
                with suppress(ConnectionError, EOFError):  # a campaign has killed the caller
                    _obey(client)
                os._exit(1)
            clients[pid] = client
        if child_ended in ready:
            os.read(child_ended, 4096)
            while clients and (ended := os.waitpid(-1, os.WNOHANG))[0]:
                with clients.pop(ended[0]) as client, suppress(ConnectionError):
                    client.sendall(b"%10d" % os.waitstatus_to_exitcode(ended[1]))
    os._exit(0)


def _obey(client):
    """In a new fork: do what `Popen` does between its fork and its exec."""
    received = socket.recv_fds(client, 1, 16)[1]
    with client.makefile("rb") as stream:
        args, env, cwd, umask, new_session, numbers = marshal.load(stream)
    os.chdir(cwd)
    os.umask(umask)
    if new_session:
        os.setsid()
    client.sendall(b"%10d" % os.getpid())
    out_of_the_way = [fcntl.fcntl(each, fcntl.F_DUPFD, max(numbers) + 1) for each in received]
    for each, number in zip(out_of_the_way, numbers):
        os.dup2(each, number)
    _become(args, env, numbers)


def _become(args, env, keep):
    """In place of an exec: run the command as a new Python would. Never returns."""
    code = 1
    try:
        gc.freeze()  # the parent's file objects must never close numbers that are ours by then
        gc.enable()
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for number in {int(name) for name in os.listdir("/dev/fd")} - {0, 1, 2, *keep}:
            with suppress(OSError):  # one was the listing's own
                os.close(number)
        _set_environment(env)
        sys.stdin, sys.stdout, sys.stderr = _stream(0, "r"), _stream(1, "w"), _stream(2, "w")
        if args[1:4] == ["-I", "-S", "-c"]:
            program, sys.argv = args[4], ["-c", *args[5:]]
        else:
            program, sys.argv = LAUNCH, args[1:]
        exec(program, {"__name__": "__main__"})
        code = 0
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        else:
            code = stop.code or 0
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        os._exit(code)


def _stream(number, mode):
    buffering = 1 if number == 2 else -1
    return open(number, mode, buffering, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)


def _set_environment(env):
    """Trinity tells its processes apart by the environment that /proc and `ps` show, so that has to change too."""
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    shown = b"".join(b"\0%s=%s" % pair for pair in os.environb.items())
    assert len(shown) < ROOM, "this test needs the `zipapp` marker"
    ctypes.memmove(_room, shown.ljust(ROOM, b"\0"), ROOM)


if __name__ == "__main__":
    _getenv = ctypes.CDLL(None).getenv
    _getenv.restype = ctypes.c_void_p
    _room = _getenv(b"ROOM")
    _serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
