"""How a gate differs once it has begun, if it was given a change that already existed."""

from __future__ import annotations

import os
from contextlib import suppress

from trinity.bus.store import Bus
from trinity.changes.worktrees import lifecycle, removal
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.config.paths import INSTANCE_MARK
from trinity.errors import TrinityError
from trinity.flows.context import FlowState
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import NO_AGENT as NO_AGENT


def is_given(bus: Bus, gate: Gate) -> bool:
    primary = bus.tasks.peek(gate.primary_id)
    return primary.target_agent == NO_AGENT and not primary.output_file


def is_instances(gate: Gate) -> bool:
    """Whether it judges the worktree of a zc instance. Any other worktree is named after its gate."""
    name = os.path.basename(gate.workspace.root)
    return gate.workspace.in_worktree and name[12:].startswith(INSTANCE_MARK) and not name.startswith(gate.primary_id)


def before_agents(bus: Bus, gate: Gate) -> str:
    """The tree from which the gate's own agent started. A change that the gate was given is already in it.

    What an instance did in its worktree is an agent's work too, which the checkout does not have.
    """
    if is_instances(gate):
        return gate.workspace.before
    return (is_given(bus, gate) and gate.rounds[0].tree) or gate.workspace.before


def remove_spare_worktree(bus: Bus, ended: FlowState) -> None:
    """Remove the worktree of a given change that was accepted, unless a fix round left work there.

    Any other stays for `continue`, until `prune` takes it.
    """
    for gate in ended.gates if isinstance(ended, Candidates) else ():
        if gate.accepted_at and gate.workspace.in_worktree and is_given(bus, gate) and not is_instances(gate):
            with suppress(TrinityError, OSError):
                index = WorktreeIndex(os.path.dirname(os.path.dirname(gate.workspace.root)))
                record = index.find(gate.primary_id)
                if not (gate.fixes and removal.only_there(record)):
                    lifecycle.discard(index, record)
