"""The double-click files for macOS and Linux, on a made-up system whose programs only note how they were called."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")

_ROOT = Path(__file__).parents[2]
_LINUX, _MAC = "Start Pisti on Linux.sh", "Start Pisti on Mac.command"
_UV = """
[ "$1" = venv ] || exit "${PIP_FAILS:-0}"
for folder; do :; done
mkdir -p "$folder/bin" && cp "$HOME/python" "$folder/bin"
"""


class Computer:
    def __init__(self, home):
        self.home, self.download = home, home / "Pişti oyunu (1)"
        (home / "bin").mkdir()
        for tool in ("sh", "cat", "cmp", "cp", "cut", "dirname", "mkdir", "rm"):
            (home / "bin" / tool).symlink_to(shutil.which(tool))
        (self.download / "pisti").mkdir(parents=True)
        shutil.copy(_ROOT / "pisti" / "start.sh", self.download / "pisti")
        for name in (_LINUX, _MAC, "pyproject.toml"):
            shutil.copy(_ROOT / name, self.download)
        self.program("python", "")
        self.program("uv", _UV)
        self.program("bin/curl", """echo 'mkdir -p "$UV_UNMANAGED_INSTALL"; cp "$HOME/uv" "$UV_UNMANAGED_INSTALL"'""")
        self.be("Linux", "x86_64", "glibc 2.36")

    def program(self, name, text, noted=True):
        note = f'echo "{Path(name).name} $*" >>"$HOME/calls"\n' * noted
        (self.home / name).write_text(f"#!/bin/sh\n{note}{text}\n", encoding="utf-8")
        (self.home / name).chmod(0o755)

    def be(self, system, processor, version):
        self.program("bin/uname", f'[ "$1" = -s ] && echo {system} || echo {processor}', noted=False)
        for name in ("bin/getconf", "bin/sw_vers"):
            self.program(name, f"echo {version}", noted=False)

    def double_click(self, name=_LINUX, **settings):
        """What it printed as advice, and the first two words of each call."""
        (self.home / "calls").write_text("")
        settings |= {"HOME": str(self.home), "PATH": str(self.home / "bin")}
        done = subprocess.run([self.download / name], cwd="/", env=settings, input=b"", capture_output=True)
        calls = [" ".join(call.split()[:2]) for call in (self.home / "calls").read_text("utf-8").splitlines()]
        assert bool(done.returncode) == bool(done.stderr)
        return done.stderr.decode().strip(), [call for call in calls if call != "python -c"]


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


@pytest.mark.parametrize(
    ("name", "system"), [(_LINUX, ("Linux", "aarch64", "glibc 2.28")), (_MAC, ("Darwin", "x86_64", "13.0.1"))]
)
def test_it_installs_the_first_time_and_for_a_new_release_and_otherwise_only_starts(computer, name, system):
    computer.be(*system)
    assert computer.double_click(name) == ("", ["curl -LsSf", "uv venv", "uv pip", "uv pip", "python -m"])
    assert computer.double_click(name) == ("", ["python -m"])
    (computer.download / "pyproject.toml").write_text("another release")
    assert computer.double_click(name) == ("", ["uv pip", "uv pip", "python -m"])


def test_an_install_that_failed_says_so_and_goes_on_next_time(computer):
    advice, calls = computer.double_click(PIP_FAILS="1")
    assert "check the internet connection" in advice and "python -m" not in calls
    assert computer.double_click() == ("", ["uv pip", "uv pip", "python -m"])


def test_with_no_internet_it_says_so(computer):
    computer.program("bin/curl", "exit 6")
    advice, calls = computer.double_click()
    assert ("check the internet connection" in advice, calls) == (True, ["curl -LsSf"])


@pytest.mark.parametrize(
    ("system", "needed"),
    [
        (("Darwin", "arm64", "12.7.6"), "macOS 13"),
        (("Darwin", "x86_64", "10.15.7"), "macOS 13"),
        (("Linux", "armv7l", "glibc 2.36"), "64-bit Linux"),
        (("Linux", "x86_64", "glibc 2.27"), "64-bit Linux"),
        (("Linux", "x86_64", ""), "64-bit Linux"),
    ],
)
def test_a_system_with_no_wheels_gets_one_sentence_and_no_download(computer, system, needed):
    computer.be(*system)
    advice, calls = computer.double_click()
    assert (needed in advice, len(advice.splitlines()), calls) == (True, 1, [])


def test_a_file_manager_that_gives_it_no_window_has_it_open_one(computer):
    computer.program("bin/konsole", 'shift; unset DISPLAY; exec "$@"')
    _, calls = computer.double_click(DISPLAY=":9")
    assert (calls[0], calls[-1]) == ("konsole -e", "python -m")
