"""One connection to PostgreSQL, through pg8000: TLS as libpq does it, and every failure as one line."""

from __future__ import annotations

import os
import select
import socket
import ssl
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from pg8000.exceptions import DatabaseError, InterfaceError
from pg8000.native import Connection as Driver
from scramp import ScramException

from trinity.bus.address import SYSTEM_ROOTS, Address, SslMode
from trinity.errors import OutageError, StorageError

SILENCE_SECONDS = 20
MOST_PREPARED = 200
PROBE_SECONDS = 0.5
# Set after connecting, since a pooler refuses them as startup parameters.
_SETTINGS = {
    "search_path": "trinity",
    "default_transaction_isolation": "read committed",
    # A machine that is cut off in a transaction must not hold up the others for long.
    "idle_in_transaction_session_timeout": "10s",
    "tcp_user_timeout": "10s",
    "tcp_keepalives_idle": "5",
    "tcp_keepalives_interval": "1",
    "tcp_keepalives_count": "5",
    "lock_timeout": "15s",
}
# Whether each attempt to connect uses TLS.
_ATTEMPTS = {SslMode.DISABLE: (False,), SslMode.ALLOW: (False, True), SslMode.PREFER: (True, False)}
# The starts of the SQLSTATE codes of errors that may pass, and of those that have advice of their own.
_TEMPORARY = ("08", "25P03", "40", "53300", "55P03", "57P")
_ADVICE = {
    "28P01": "Give the right password, in PGPASSWORD or in the URL.",
    "28": "Check the user and sslmode against the server's pg_hba.conf.",
    "3D": "Create it, or name another.",
    "42501": "Have its owner grant this user the right.",
    "25006": "Name a server that takes writes.",
    "53300": "Raise the server's max_connections, or run fewer tasks at once.",
}


class Reply(NamedTuple):
    rows: list[list[Any]]
    changed: int


class _BoundDriver(Driver):  # type: ignore[misc]
    """Logs in only by SCRAM that is bound to this TLS connection, and gives its password in no other way."""

    _proved = False

    def handle_AUTHENTICATION_REQUEST(self, data: bytes, context: object) -> None:
        (kind,) = struct.unpack_from("!i", data)
        accepted, offer, challenge, proof = 0, 10, 11, 12
        bound = self.channel_binding and b"SCRAM-SHA-256-PLUS" in data[4:].split(b"\0")
        if not {accepted: self._proved, offer: bound, challenge: True, proof: True}.get(kind):
            raise InterfaceError("it does not offer the channel binding that the URL requires")
        super().handle_AUTHENTICATION_REQUEST(data, context)
        self._proved = kind == proof


def libraries() -> tuple[str, ...]:
    """The folders in which pg8000 and what it needs were found."""
    packages = (str(sys.modules[name].__file__) for name in ("pg8000", "scramp", "asn1crypto", "dateutil"))
    modules = (str(sys.modules[name].__file__) for name in ("six",) if name in sys.modules)
    return tuple(dict.fromkeys(map(os.path.dirname, (*map(os.path.dirname, packages), *modules))))


class Connection:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._prepared: dict[str, tuple[bytes, object, object]] = {}
        self._notified: set[str] = set()
        self.closed = False
        self._driver = self._connect()
        self._socket: socket.socket = self._driver._usock  # which pg8000 offers in no other way
        self._socket.settimeout(SILENCE_SECONDS)
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise

    def _set_up(self) -> None:
        ((encoding, pid, read_only),) = self.script(
            "SELECT current_setting('server_encoding'), pg_backend_pid(), current_setting('transaction_read_only')"
        ).rows
        if encoding != "UTF8":
            raise self._refusal("its encoding is not UTF8", "Name a database that was created with ENCODING 'UTF8'.")
        if read_only == "on" and self._address.options.get("target_session_attrs", "any") != "any":
            raise self._refusal("it takes no writes", "Name the primary server.")
        pooled = (self._driver._backend_key_data or b"")[:4] != struct.pack("!i", pid)  # a pooler makes up its own key
        if pooled and self._shares_its_session():
            step = "Use the direct URL, or a pooler in session mode."
            raise self._refusal("its pooler gives one session to several clients", step)
        self.script("".join(f"SET {name} = '{value}';" for name, value in _SETTINGS.items()))

    def _shares_its_session(self) -> bool:
        """Whether a pooler is in transaction mode, where our settings would be lost and reach other programs."""
        mark, question = os.urandom(8).hex(), "SELECT current_setting('trinity.client', true)"
        self.script(f"SET trinity.client = '{mark}'")
        theirs = None
        # A pool of sessions that is used up leaves this second client waiting, or turns it away.
        with suppress(StorageError, DatabaseError, InterfaceError, OSError, struct.error), self._connect() as other:
            other._usock.settimeout(PROBE_SECONDS)
            theirs = other.execute_simple(question).rows[0][0]
        return bool(theirs == mark or self.script(question).rows[0][0] != mark)

    def script(self, sql: str) -> Reply:
        """Run statements that have no parameters, in one round trip."""
        with self._translating_errors():
            done = self._driver.execute_simple(sql)
        return Reply(done.rows or [], done.row_count)

    def run(self, sql: str, values: Sequence[str | None]) -> Reply:
        with self._translating_errors():
            if sql not in self._prepared:
                if len(self._prepared) >= MOST_PREPARED:
                    self._driver.close_prepared_statement(self._prepared.popitem()[1][0])
                self._prepared[sql] = self._driver.prepare_statement(sql, ())
            name, columns, readers = self._prepared[sql]
            done = self._driver.execute_named(name, values, columns, readers, sql)
        return Reply(done.rows or [], done.row_count)

    def notified(self, channel: str, seconds: float) -> bool:
        """Whether `channel` has been notified since this last said so. If not yet, wait for any notification."""
        self._take_notifications()
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        if channel not in self._notified and poller.poll(seconds * 1000):
            self.script("")  # pg8000 reads only while it awaits a reply
            self._take_notifications()
        heard = channel in self._notified
        self._notified.discard(channel)
        return heard

    def _take_notifications(self) -> None:
        self._notified.update(channel for _, channel, _ in self._driver.notifications)
        self._driver.notifications.clear()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._socket.setblocking(False)  # saying goodbye is not worth waiting for
            with suppress(InterfaceError, OSError):
                self._driver.close()

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            raise self._explained(error) from None
        except (InterfaceError, OSError, struct.error) as error:
            self.close()
            raise self._outage(error) from None
        except BaseException:  # such as Ctrl-C, with a reply half read
            self.close()
            raise

    def _connect(self) -> Any:
        address = self._address
        failures: list[StorageError] = []
        driver = _BoundDriver if address.options.get("channel_binding") == "require" else Driver
        options = {"options": os.fsencode(address.options["options"])} if "options" in address.options else {}
        for encrypted in (False,) if address.host.startswith("/") else _ATTEMPTS.get(address.sslmode, (True,)):
            context = self._tls() if encrypted else False
            sock = self._open_socket()
            try:
                return driver(
                    address.user,
                    host=address.host,
                    database=address.database,
                    password=os.fsencode(address.password),
                    sock=sock,
                    ssl_context=context,
                    application_name=os.fsencode(address.options.get("application_name", "trinity")),
                    startup_params={"client_encoding": "UTF8", **options},
                )
            except DatabaseError as error:
                failures.append(self._explained(error))
                if error.args[0].get("C") != "28000":  # only pg_hba.conf tells the two ways apart
                    raise failures[-1] from None
            except ssl.SSLCertVerificationError as error:
                step = "Check sslrootcert, and the host's name."
                failures.append(self._refusal(f"its certificate is refused ({error.verify_message})", step))
            except (InterfaceError, OSError, ScramException, struct.error, KeyError, UnicodeError) as error:
                if "refuses SSL" in str(error):
                    failures.append(self._refusal("it does not offer TLS", "Turn ssl on there, or lower sslmode."))
                elif isinstance(error.__cause__ or error, ssl.SSLError):
                    failures.append(self._outage(error))
                elif isinstance(error, (OSError, struct.error)) or "network error" in str(error):
                    raise self._outage(error) from None
                else:
                    understood = isinstance(error, (InterfaceError, ScramException))
                    cause = str(error) if understood else "it is not PostgreSQL"
                    raise self._refusal(cause, "Check the URL, and the server's pg_hba.conf.") from None
            sock.close()
        raise failures[-1 if address.sslmode is SslMode.PREFER else 0]

    def _open_socket(self) -> socket.socket:
        address = self._address
        try:
            if not address.host.startswith("/"):
                sock = socket.create_connection((address.host, address.port), address.connect_seconds)
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return sock
            with socket.socket(socket.AF_UNIX) as local:
                local.settimeout(address.connect_seconds)
                local.connect(os.path.join(address.host, f".s.PGSQL.{address.port}"))
                return local.dup()
        except (OSError, UnicodeError) as error:
            raise self._outage(error) from None

    def _tls(self) -> ssl.SSLContext:
        address = self._address
        roots, revoked, own, key = map(address.file, ("sslrootcert", "sslcrl", "sslcert", "sslkey"))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = address.sslmode is SslMode.VERIFY_FULL
        try:
            if roots == SYSTEM_ROOTS:
                context.load_default_certs()
            elif os.path.exists(roots):  # libpq then checks the chain in every mode
                context.load_verify_locations(roots)
                if os.path.exists(revoked):
                    context.load_verify_locations(revoked)
                    context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
            elif address.sslmode in (SslMode.VERIFY_CA, SslMode.VERIFY_FULL):
                raise self._refusal(f"the root certificate {roots} does not exist", "Name one with sslrootcert.")
            else:
                context.verify_mode = ssl.CERT_NONE
            if os.path.exists(own):
                context.load_cert_chain(own, key, password="")  # never a prompt
        except OSError as error:
            step = "Check sslrootcert, sslcrl, sslcert and sslkey."
            raise self._refusal(f"a certificate or key cannot be read ({error.strerror})", step) from None
        return context

    def _explained(self, error: Any) -> StorageError:
        code, cause = error.args[0].get("C", ""), error.args[0].get("M", "")
        step = next((step for start, step in _ADVICE.items() if code.startswith(start)), "")
        if code.startswith(_TEMPORARY):
            return OutageError(*self._refusal(cause, step or "Try again.").args)
        return self._refusal(cause, step or "The server's log tells more.")

    def _refusal(self, cause: str, step: str) -> StorageError:
        return StorageError(f"Cannot use the bus at {self._address.location}: {cause.rstrip('.')}. {step}")

    def _outage(self, error: BaseException) -> OutageError:
        error = error.__cause__ or error
        cause = (error.strerror or str(error)) if isinstance(error, OSError) else "the connection was closed"
        return OutageError(
            f"Cannot reach the bus at {self._address.location}: {cause}. Check the server, and the way to it."
        )
