"""A system call filter for the two things that namespaces leave open.

Kernel keyrings are shared with the host, and a process may change the rlimits of any other
process of its user, which here includes the supervisor.
"""

import errno
import platform
import struct
from typing import NamedTuple


class Numbers(NamedTuple):
    architecture: int
    add_key: int  # `request_key` and `keyctl` follow it.
    prlimit: int


MACHINES = {"x86_64": Numbers(0xC000003E, 248, 302), "aarch64": Numbers(0xC00000B7, 217, 261)}
LOAD, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
CALL, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, DENY = 0x7FFF0000, 0x00050000 | errno.EPERM
X32_CALLS = 0x40000000


def program() -> bytes:
    """Return the filter as classic BPF, which is how bubblewrap takes it."""
    numbers = MACHINES[platform.machine()]
    # Each step is an operation, its value, and how many steps to skip if true and if false.
    steps = [
        (LOAD, ARCHITECTURE, 0, 0),
        (IF_EQUAL, numbers.architecture, 0, 7),  # 32-bit calls have other numbers.
        (LOAD, CALL, 0, 0),
        (IF_AT_LEAST, X32_CALLS, 5, 0),
        (IF_AT_LEAST, numbers.add_key + 3, 1, 0),
        (IF_AT_LEAST, numbers.add_key, 3, 4),
        (IF_EQUAL, numbers.prlimit, 0, 3),
        (LOAD, FIRST_ARGUMENT, 0, 0),
        (IF_EQUAL, 1, 0, 1),
        (RETURN, DENY, 0, 0),
        (RETURN, ALLOW, 0, 0),
    ]
    return b"".join(struct.pack("=HBBI", code, yes, no, value) for code, value, yes, no in steps)
