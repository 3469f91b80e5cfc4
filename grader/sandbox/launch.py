"""Pick the way of starting student processes that suits this system."""

import sys
from pathlib import Path

from grader.protocol.sandbox_config import SandboxConfig
from grader.sandbox.process import Launcher


def launcher_for(policy: SandboxConfig) -> Launcher:
    """Return the fork server on Linux, and elsewhere a launcher that starts each process anew."""
    if sys.platform == "linux":
        from grader.sandbox.forked import ForkServer

        return ForkServer(policy)
    from grader.sandbox.spawned import Spawner

    return Spawner(policy.memory_mb, Path(policy.data) if policy.data else None)
