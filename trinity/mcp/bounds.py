"""The server's own limits. docs/mcp.md says what happens past each."""

from trinity.limits import MB

FRAME_BYTES = 16 * MB
REPLY_BYTES = 30_000
PAGE_BYTES = 20_000
WAIT_SECONDS = 3600
BATCH = 32
# Each call has the bus open, and macOS gives a process 256 descriptors.
CALLS_AT_ONCE = 48
CONNECTIONS = 96
REQUEST_SECONDS = 15
