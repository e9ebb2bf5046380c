"""Runs the commands as users do: each a process of its own."""

import os
import shutil
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECTS = ROOT / "projects"
OS_FOLDER = ROOT / "jack_os" / "n2t_jack_os" / "classes"
COMMANDS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]  # name: entry point
# A folder that holds `official/` and `cases/`. The course's files are not ours to include.
COURSE = Path(os.environ["COURSE_FILES"]).resolve() if os.environ.get("COURSE_FILES") else None
OFFICIAL = COURSE and COURSE / "official"

needs_course = pytest.mark.skipif(COURSE is None, reason="COURSE_FILES is not set")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, signals, links or terminal")


def environment(**changes):
    """The commands are on the path, and there is no display for a window to open on."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.endswith(("DISPLAY", "COLUMNS", "LINES"))
    }
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    # On macOS and Windows, only a remote login has no display.
    return {**inherited, "PATH": path, "PYTHONUTF8": "1", "SSH_CONNECTION": "", **changes}


def run(tool, *arguments, cwd=None, status=0, env=None, timeout=120):
    """Run a command and check its exit code (any, if `status` is None). None may end in a traceback."""
    command = [shutil.which(tool, path=environment()["PATH"]), *map(str, arguments)]
    result = subprocess.run(
        command, cwd=cwd, env=environment(**env or {}), capture_output=True, encoding="utf-8", timeout=timeout
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert status in (None, result.returncode), result.stdout + result.stderr
    return result


def printed_values(result):
    """The numbers that `--print` gave."""
    return [int(line.partition("=")[2]) for line in result.stdout.splitlines()]


def write_files(folder, files):
    """Make files from {relative path: text or bytes}, and return the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def contents(folder):
    """{relative path: bytes} of every file in and below a folder."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def writable_copy(source, target):
    """Copy a folder, which may be read-only, to where a test can write."""
    return write_files(target, contents(source))


def official(pattern):
    """Test parameters for the course's files that match a glob pattern; none without COURSE_FILES."""
    paths = sorted(OFFICIAL.glob(pattern)) if OFFICIAL else []
    assert paths or not OFFICIAL, f"nothing in {OFFICIAL} matches {pattern}"
    return [pytest.param(path, id=path.relative_to(OFFICIAL).as_posix()) for path in paths]
