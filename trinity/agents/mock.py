"""The mock agent: a real child process that calls no model, and says so."""

import sys


def main() -> None:
    agent, task_id, task_type = sys.argv[1:]
    first_line = sys.stdin.buffer.read().decode().strip().partition("\n")[0].strip()
    answer = f"[mock:{agent}] completed task {task_id} ({task_type or 'unspecified'}): {first_line[:120]}\n"
    sys.stdout.buffer.write(answer.encode())
