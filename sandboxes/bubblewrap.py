"""Builds the walls of a sandbox, and says why when this machine will not allow them."""

import os
import platform
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from core import home, unprivileged
from core.errors import RefusalError
from core.programs import program
from sandboxes import seccomp

ISOLATION = [
    *("--unshare-all", "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000"),
    *("--cap-drop", "ALL", "--new-session", "--as-pid-1", "--clearenv", "--hostname", "sandbox"),
    *("--proc", "/proc", "--dev", "/dev", "--chdir", "/"),
]
SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64"]
SYSTEM_ETC = ["alternatives", "fonts", "ld.so.cache", "mime.types", "os-release", "ssl/certs"]
SCRATCH_MEGABYTES = {"/tmp": 512, "/dev/shm": 256, "/run": 16}
ETC = {
    "passwd": "agent:x:1000:1000:Agent:/home/agent:/bin/bash\n",
    "group": "agent:x:1000:\n",
    "hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
}
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
APPARMOR_ADVICE = (
    "AppArmor does not let bubblewrap make sandboxes here (the default since Ubuntu 24.04). Run "
    "`sudo apt install bubblewrap apparmor-profiles && sudo cp "
    "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && "
    "sudo systemctl reload apparmor`."
)


def start(
    argv: Sequence[str],
    *,
    options: Sequence[str] = (),
    readable: Mapping[str, Path],
    writable: Mapping[str, Path],
    descriptors: Sequence[int] = (),
    stderr: int,
) -> subprocess.Popen[bytes]:
    """Run `argv` as pid 1 of a new sandbox. Each mapping is from inside paths to host folders."""
    bwrap = program("bwrap")
    with ExitStack() as stack:
        syscalls = _in_memory(stack, seccomp.program())
        etc = {name: _in_memory(stack, text.encode()) for name, text in ETC.items()}
        words = [str(bwrap), *ISOLATION, "--seccomp", str(syscalls), *_system(), *options]
        for name, descriptor in etc.items():
            words += ["--file", str(descriptor), f"/etc/{name}"]
        for bind, folders in (("--ro-bind", readable), ("--bind", writable)):
            for inside, outside in folders.items():
                words += [bind, str(outside), inside]
        command = unprivileged.command(
            [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--", *argv],
            readable=[bwrap.parents[1], *readable.values()],
            writable=[*writable.values()],
        )
        return subprocess.Popen(
            command,
            env={},
            cwd="/",
            umask=0o022,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            pass_fds=[syscalls, *etc.values(), *descriptors],
            start_new_session=True,  # It outlives us, and the terminal's Ctrl+C is not for it.
        )


def problem() -> str:
    """Make an empty sandbox. Return "" if that works, else why not and what to do."""
    if sys.platform != "linux" or platform.machine() not in seccomp.MACHINES:
        return "Sandboxes need Linux on x86-64 or ARM64. Run CubePlex in a Linux virtual machine."
    try:
        trial = start(["/bin/bash", "-c", ":"], readable={}, writable={}, stderr=subprocess.PIPE)
    except RefusalError as refusal:
        return refusal.message
    except OSError as error:
        return f"Bubblewrap could not be run ({error}). Install it from your system's packages."
    complaint = " ".join(trial.communicate()[1].decode(errors="replace").split()).rstrip(".")
    if trial.returncode == 0:
        return ""
    if APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1":
        return APPARMOR_ADVICE
    return (
        f"Bubblewrap cannot make a sandbox here ({complaint}). Allow unprivileged user namespaces; "
        "in Docker, with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
        "--security-opt systempaths=unconfined`."
    )


def _system() -> list[str]:
    words: list[str] = []
    for path in map(Path, SYSTEM):
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        else:
            words += ["--ro-bind-try", str(path), str(path)]
    for name in SYSTEM_ETC:
        words += ["--ro-bind-try", f"/etc/{name}", f"/etc/{name}"]
    # Containers often keep an application, and its secrets, in /usr/src.
    for private in sorted({home.HOME.resolve(), Path(__file__).resolve().parents[1]}):
        if private.is_relative_to("/usr"):
            words += ["--size", "4096", "--tmpfs", str(private)]
    for folder, megabytes in SCRATCH_MEGABYTES.items():
        words += ["--size", str(megabytes * 1024 * 1024), "--tmpfs", folder]
    return words


def _in_memory(stack: ExitStack, data: bytes) -> int:
    descriptor = os.memfd_create("bubblewrap")
    stack.callback(os.close, descriptor)
    os.pwrite(descriptor, data, 0)
    return descriptor
