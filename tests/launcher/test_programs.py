"""Downloads into the cache, secrets in the home, and dropping root."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import home, programs, unprivileged
from core.errors import RefusalError


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(home, "CACHE", tmp_path)


def at_once(function):
    barrier = threading.Barrier(8)

    def race(_):
        barrier.wait()
        return function()

    with ThreadPoolExecutor(8) as threads:
        return set(threads.map(race, range(8)))


def test_an_interrupted_download_is_redone_once_however_many_ask(cache, monkeypatch):
    tries = []

    def download(name, specs, prefix, lock):
        tries.append(name)
        prefix.mkdir()
        (prefix / f"try-{len(tries)}").touch()
        if len(tries) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(programs, "_download", download)
    with pytest.raises(KeyboardInterrupt):
        programs.environment("tool", ["tool"])
    (prefix,) = at_once(lambda: programs.environment("tool", ["tool"]))
    assert [path.name for path in prefix.glob("try-*")] == ["try-2"]


def test_a_failed_download_is_one_sentence(cache):
    with pytest.raises(RefusalError, match=r"^Could not download tool .* try again\.$"):
        programs.environment("tool", ["not a =valid= spec"])


def test_postgres_keeps_the_major_version_of_its_data(monkeypatch, tmp_path):
    (tmp_path / "PG_VERSION").write_text("17\n")
    monkeypatch.setattr(programs, "POSTGRES_DATA", tmp_path)
    monkeypatch.setattr(programs, "environment", lambda name, specs: tmp_path / specs[0])
    assert programs.program("postgres") == tmp_path / "postgresql 17.*" / "bin" / "postgres"


def test_racing_first_uses_agree_on_a_secret():
    (secret,) = at_once(lambda: home.secret("raced"))
    assert len(secret) == 64


@pytest.mark.skipif(not unprivileged.OWNER, reason="Only root has privileges to drop.")
def test_root_drops_to_a_real_user_who_reaches_only_what_is_named(tmp_path):
    tmp_path.chmod(0o700)
    work = tmp_path / "deep" / "down" / "work"
    unprivileged.make_folder(work)
    (tmp_path / "private").touch()
    script = f"touch {work}/made && test ! -e {tmp_path}/private"
    subprocess.run(unprivileged.command(["sh", "-c", script], writable=[work]), check=True)
    assert (work / "made").stat().st_uid == unprivileged.OWNER.uid != 0
