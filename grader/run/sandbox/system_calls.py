"""A seccomp filter that refuses the ways to hold memory which cannot be counted from outside."""

import errno
import os
import platform
import re
import struct
from functools import cache
from pathlib import Path

_MACHINES = ("x86_64", "aarch64")
# A number for each of those machines.
_ARCHITECTURE = (0xC000003E, 0xC00000B7)
_MEMFD_CREATE = (319, 279)
_REFUSED = {
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "memfd_secret": (447, 447),
    "io_uring_setup": (425, 425),
    # In a user namespace of its own, code could mount a tmpfs of any size.
    "mount": (165, 40),
    "fsopen": (430, 430),
}
_FIRST_X32_CALL = 0x40000000
_CAP_SYS_PTRACE = 1 << 19

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_CALL_OFFSET, _ARCHITECTURE_OFFSET = 0, 4
_ALLOW = 0x7FFF0000
# As on a kernel without the call, so that a library falls back on something else.
_REFUSE = 0x00050000 | errno.ENOSYS


@cache
def seccomp_filter() -> bytes | None:
    """The compiled filter, or None on a kind of machine whose numbers are not listed here."""
    if platform.machine() not in _MACHINES or struct.calcsize("P") != 8:
        return None
    machine = _MACHINES.index(platform.machine())
    refused = [*_REFUSED.values(), *([] if _can_see_open_files() else [_MEMFD_CREATE])]
    refuse = (_RETURN, 0, 0, _REFUSE)
    # Each is the operation, how many to skip if true and if false, and the operand.
    program = [(_LOAD, 0, 0, _ARCHITECTURE_OFFSET), (_IF_EQUAL, 1, 0, _ARCHITECTURE[machine])]
    program += [refuse, (_LOAD, 0, 0, _CALL_OFFSET), (_IF_AT_LEAST, 0, 1, _FIRST_X32_CALL), refuse]
    for numbers in refused:
        program += [(_IF_EQUAL, 0, 1, numbers[machine]), refuse]
    program.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)


def _can_see_open_files() -> bool:
    """Root runs code as another user, and in a container it may lack the right to look."""
    held = re.findall(r"CapEff:\s*(\w+)", Path("/proc/self/status").read_text())
    return os.geteuid() != 0 or bool(int(held[0], 16) & _CAP_SYS_PTRACE)
