"""Pick the way of starting student processes that suits this system."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from grader.protocol.sandbox_config import SandboxConfig
from grader.sandbox.process import GRADER_ONLY_VARIABLE, Launcher

if TYPE_CHECKING:
    from grader.sandbox.warm_processes import StartUp, WarmProcesses

# Within `sharing_warm_processes`, those that have been started so far.
_shared: ContextVar["dict[StartUp, WarmProcesses] | None"] = ContextVar("shared", default=None)


def launcher_for(policy: SandboxConfig) -> Launcher:
    """Return the fork server on Linux, and elsewhere a launcher that starts each process anew.

    STATGRADE_LAUNCHER=spawn chooses the latter on Linux too, to mimic macOS.
    """
    os.environ[GRADER_ONLY_VARIABLE] = "1"
    # Only the fork server can run student code as another user.
    prefers_spawning = os.environ.get("STATGRADE_LAUNCHER") == "spawn" and policy.method != "user"
    if sys.platform == "linux" and not prefers_spawning:
        from grader.sandbox.forked import ForkServer
        from grader.sandbox.warm_processes import StartUp, WarmProcesses

        start_up, shared = StartUp.for_method(policy.method), _shared.get()
        # Unconfined code could have changed a warm process, so nobody else may use that one.
        if shared is None or policy.method == "none":
            return ForkServer(policy, WarmProcesses(start_up), closes_warm=True)
        if start_up not in shared:
            shared[start_up] = WarmProcesses(start_up)
        return ForkServer(policy, shared[start_up], closes_warm=False)
    if policy.method != "none":
        from grader.sandbox.spawned_confined import ConfinedSpawner

        return ConfinedSpawner(policy)
    from grader.sandbox.spawned import Spawner

    return Spawner(Path(policy.data) if policy.data else None)


@contextmanager
def sharing_warm_processes() -> Iterator[None]:
    """Let the launchers that this thread starts in the block import each library only once.

    Each still has its own policy, servers and folder. None outlasts the block.
    """
    if _shared.get() is not None:
        yield
        return
    shared: dict[StartUp, WarmProcesses] = {}
    token = _shared.set(shared)
    try:
        yield
    finally:
        _shared.reset(token)
        for warm in shared.values():
            warm.close()
