"""Pick the way of starting student processes that suits this system."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import UserError
from grader.protocol.sandbox_config import SandboxConfig
from grader.sandbox.process import Launcher

if TYPE_CHECKING:
    from grader.sandbox.warm_processes import StartUp, WarmProcesses

# Within `sharing_warm_processes`, those that have been started so far.
_shared: ContextVar["dict[StartUp, WarmProcesses] | None"] = ContextVar("shared", default=None)


def launcher_for(policy: SandboxConfig) -> Launcher:
    """Return a launcher that forks each process on Linux, and elsewhere one that starts it anew.

    STATGRADE_LAUNCHER=spawn makes Linux choose as macOS does, with Landlock in Seatbelt's place.
    """
    choice = os.environ.get("STATGRADE_LAUNCHER") or "fork"
    if choice not in ("fork", "spawn"):
        raise UserError(f"STATGRADE_LAUNCHER is `{choice}`", "Give `fork` or `spawn`, or unset it.")
    # Only a fork server can run student code as another user.
    if sys.platform == "linux" and (choice == "fork" or policy.method == "user"):
        return _forking_launcher(policy)
    if policy.method == "none":
        from grader.sandbox.spawned import Spawner

        return Spawner(Path(policy.data) if policy.data else None)
    from grader.sandbox.server_launcher import ServerLauncher
    from grader.sandbox.spawn_servers import SpawnServers

    return ServerLauncher(policy, SpawnServers(), closes_source=True)


def _forking_launcher(policy: SandboxConfig) -> Launcher:
    from grader.sandbox.server_launcher import ServerLauncher
    from grader.sandbox.warm_processes import StartUp, WarmProcesses

    start_up, shared = StartUp.for_method(policy.method), _shared.get()
    # Unconfined code could have changed a warm process, so nobody else may use that one.
    if shared is None or policy.method == "none":
        return ServerLauncher(policy, WarmProcesses(start_up), closes_source=True)
    if start_up not in shared:
        shared[start_up] = WarmProcesses(start_up)
    return ServerLauncher(policy, shared[start_up], closes_source=False)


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
