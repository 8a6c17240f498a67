"""Has glibc return the memory that a burst of work has left behind. Other allocators do."""

import ctypes
import platform

M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_one() -> None:
    """Rather than eight for each core, each as large as it has ever been. Call before threads."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def trim() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
