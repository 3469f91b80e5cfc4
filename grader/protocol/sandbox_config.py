"""All that the fork server is ever told. None of it is secret."""

from typing import Literal

from msgspec import Struct

Method = Literal["landlock", "user", "none"]

MAX_THREADS = 128
TOO_MANY_THREADS = f"at most {MAX_THREADS} threads may run at once"


class SandboxConfig(Struct, frozen=True):
    method: Method
    memory_mb: int
    disk_mb: int
    data: str
    landlock_abi: int = 0
    readable: list[str] = []
    private: list[str] = []
