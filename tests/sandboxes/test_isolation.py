import os
import platform
import socket
import uuid

import pytest

from core import home
from sandboxes import bubblewrap, seccomp
from sandboxes.client import HOST_SOCKET, Sandbox
from sandboxes.instances import Instance
from sandboxes.supervisor.protocol import RefusedError
from tests.sandboxes.shell import output, run, workspace


async def test_nothing_of_the_hosts_environment_is_visible(sandbox):
    seen = await output(sandbox, "env; cat /proc/*/environ")

    assert "HOME=/home/agent" in seen
    assert "CUBEPLEX_HOME" in os.environ
    assert "CUBEPLEX_HOME" not in seen


async def test_the_home_and_other_sandboxes_are_out_of_sight(sandbox):
    other = Sandbox(str(uuid.uuid4()))
    theirs = await run(other, "touch theirs ~/theirs /tmp/theirs")
    home.secret("django")
    paths = [home.HOME / "secrets", HOST_SOCKET, workspace(other), theirs["log"], __file__]

    seen = await output(sandbox, f"ls -d theirs ~/theirs /tmp/theirs {' '.join(map(str, paths))}")

    assert seen.count("No such file") == 3 + len(paths)


async def test_a_server_on_the_hosts_loopback_cannot_be_reached(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        finished = await run(sandbox, f"curl -m 2 127.0.0.1:{server.getsockname()[1]}")

    assert finished["code"] == 7  # Could not connect.
    assert await output(sandbox, "tail -n +2 /proc/net/route") == ""


async def test_a_sandbox_is_never_root_on_the_host(sandbox):
    capabilities = await output(sandbox, "touch made; grep CapEff /proc/self/status")

    assert int(capabilities.split()[1], 16) == 0
    assert (workspace(sandbox) / "made").stat().st_uid != 0
    assert 0 not in Instance(sandbox.key).supervisor().uids()


async def test_commands_cannot_tamper_with_the_supervisor_or_the_logs(sandbox):
    boot = await sandbox.wake()
    log = (await run(sandbox, "echo evidence"))["log"]
    attempts = [
        f"echo forged >> {log}",
        f"rm {log}",
        "ls /proc/1/fd/",
        "ls /proc/$PPID/fd/",
        ": < /proc/1/mem",
        "python -c 'import resource as r; r.prlimit(1, r.RLIMIT_NOFILE, (0, 0))'",
        "touch /opt/cubeplex/sandboxes/supervisor/added.py",
        "touch $(command -v python)",
        "unshare --user true",
    ]

    for attempt in attempts:
        assert (await run(sandbox, attempt))["code"] in (1, 2), attempt
    await run(sandbox, "for name in INT TERM STOP KILL; do kill -$name 1; done")

    assert await sandbox.wake() == boot
    assert await output(sandbox, f"cat {log}") == "evidence"


async def test_commands_inherit_no_descriptor(sandbox):
    assert await output(sandbox, "ls /proc/$$/fd; true") == "0\n1\n2"


async def test_kernel_keyrings_are_closed(sandbox):
    keyctl = seccomp.MACHINES[platform.machine()].add_key + 2
    make_own_keyring = f"import ctypes; print(ctypes.CDLL(None).syscall({keyctl}, 0, -1, 1))"

    assert await output(sandbox, f"python -c '{make_own_keyring}'") == "-1"


async def test_a_link_to_a_file_of_the_host_leads_nowhere(sandbox, tmp_path):
    (tmp_path / "secret").write_text("host")
    await run(sandbox, f"ln -s {tmp_path} linked")

    with pytest.raises(RefusedError, match="does not exist"):
        await sandbox.read("linked/secret", offset=1, limit=1, room=100)
    await sandbox.write("w", await sandbox.wake(), "linked/secret", "sandbox")

    assert (tmp_path / "secret").read_text() == "host"


async def test_a_command_cannot_lock_everyone_out_of_the_workspace(sandbox):
    await run(sandbox, "touch kept; chmod 0 /workspace")

    assert await output(sandbox, "ls") == "kept"


@pytest.mark.parametrize(("apparmor", "advice"), [("1", "AppArmor"), ("0", "(bwrap: denied)")])
def test_a_machine_that_refuses_sandboxes_gets_advice(monkeypatch, tmp_path, apparmor, advice):
    refusing = tmp_path / "bwrap"
    refusing.write_text("#!/bin/sh\necho 'bwrap: denied' >&2; exit 1")
    refusing.chmod(0o755)
    (tmp_path / "switch").write_text(apparmor)
    monkeypatch.setattr("core.unprivileged.OWNER", None)
    monkeypatch.setattr(bubblewrap, "program", lambda name: refusing)
    monkeypatch.setattr(bubblewrap, "APPARMOR_SWITCH", tmp_path / "switch")

    assert advice in bubblewrap.problem()


def test_macos_is_told_that_sandboxes_need_linux(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")

    assert "need Linux" in bubblewrap.problem()
