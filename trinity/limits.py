"""The fixed limits. docs/limits.md says what happens past each."""

MB = 1024 * 1024

DEPTH = 2
TASKS_PER_CALL = 32
DESCENDANTS = 64
INPUT_BYTES = 8 * MB
RESULT_BYTES = MB
EVENT_BYTES = 4 * MB
# An ACP message may hold a whole file, before and after an edit.
ACP_LINE_BYTES = 32 * MB
OUTPUT_BYTES = 1024 * MB
# Linux refuses any one argument of 128 KiB or more.
ARGUMENT_BYTES = 120 * 1024
LISTED_CHARACTERS = 500
LISTED_CHANGES = 20
TIMEOUT_SECONDS = 30 * 24 * 3600
# Between TERM and KILL.
GRACE_SECONDS = 5
LEASE_SECONDS = 60
# Under --on-quota: how long a CLI may retry by itself, and how often and how long a task waits for a reset.
QUOTA_RETRY_SECONDS = 10
QUOTA_WAITS = 10
QUOTA_WAIT_SECONDS = 8 * 24 * 3600
# Of each of a run's two streams, on a shared bus.
TAIL_BYTES = 32 * 1024
# About 100,000 tokens, which every model that is fit to review can hold with room to spare.
DIFF_BYTES = 400_000
# How many reviewers' copies are kept for later reviews, and the fewest files for which that is worth their space.
SPARE_COPIES = 8
SPARE_COPY_FILES = 500
UNTRACKED_FILES = 20_000
UNTRACKED_FILE_BYTES = 20 * MB
# An ignored folder with more files than this is taken for what a build has made.
IGNORED_FILES = 200
# What one checkpoint keeps a copy of. Anything more is only noted.
CHECKPOINT_FILE_BYTES = 100 * MB
CHECKPOINT_BYTES = 500 * MB
IGNORED_FILE_BYTES = MB
IGNORED_BYTES = 20 * MB
CHECKPOINT_ENTRIES = 100_000
COUNTED_FILES = 20_000  # in an ignored folder that is too full to keep
LOOSE_OBJECTS = 1000
CHANGES = 1000

FIX_ROUNDS = 10
CANDIDATES = 8
# The YAML parser is pure Python, and slow.
YAML_CHARACTERS = 256_000
PASS_THRESHOLD = 7.0
