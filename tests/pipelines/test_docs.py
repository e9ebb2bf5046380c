"""The commands that the manual shows do run, and its links lead somewhere."""

import re
import shutil
import subprocess

import pytest

from support.in_process import run_here
from support.manual import listed_files
from support.tools import (
    OFFICIAL,
    OS_FOLDER,
    PROJECTS,
    ROOT,
    environment,
    needs_course,
    posix_only,
    writable_copy,
    write_files,
)

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(PROJECTS.rglob("README.md"))]
ON_THE_COURSES_FILES = ("course.md", "pipelines.md", "jack-os.md", "debugger.md")
# tests/projects tries make and check, and tests/jack_os the font.
TRIED_ELSEWHERE = re.compile(r"make |python3 \S*check |python jack_os/pack_font")


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = (line.partition(" #")[0].strip() for line in "".join(blocks).replace("\\\n", "").splitlines())
    return [unattended(line) for line in lines if line and not TRIED_ELSEWHERE.match(line)]


def unattended(command):
    """What would go on until a person ends it runs once, or for a moment."""
    command = re.sub(" --watch| --window", "", command)
    return re.sub(r"Emulator Tetris\S*$", r"\g<0> --cycles 100k", command)


def lay_out_the_course(folder):
    """The solved course, with the programs and scripts that examples name also at its top."""
    writable_copy(OFFICIAL / "classic", folder)
    for path in [*PROJECTS.glob("0[1-5]/*.hdl"), *PROJECTS.glob("04/*.asm")]:
        shutil.copyfile(path, next(folder.glob(f"{path.parent.name}/**/{path.name}")))
    for path in OS_FOLDER.glob("*.jack"):
        shutil.copy(path, folder / "12")
    for name, source in {"Pong": "11/Pong", "MathTest": "12/MathTest"}.items():
        writable_copy(folder / source, folder / name)
    writable_copy(folder / "08/FunctionCalls/FibonacciElement", folder / "FibonacciElement")
    for pattern in ("02/ALU.*", "04/mult/*", "05/*.hdl", "07/*/BasicTest/*", "12/Math.jack"):
        for path in list(folder.glob(pattern)):
            shutil.copy(path, folder)
    run_here("JackCompiler", "Pong", cwd=folder)
    run_here("Assembler", "06/pong/Pong.asm", "-o", "Pong.hack", cwd=folder)
    run_here("VMTranslator", "BasicTest.vm", cwd=folder)
    run_here("VMTranslator", "FibonacciElement", "-o", "FibonacciElement.asm", cwd=folder)


@posix_only
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(
            page, id=str(page.relative_to(ROOT)), marks=[needs_course] * (page.name in ON_THE_COURSES_FILES)
        )
        for page in PAGES
        if commands_in(page)
    ],
)
def test_the_commands_of_a_page_run(page, tmp_path):
    for name in ("projects", "benchmarks/programs", "jack_os/n2t_jack_os/classes"):
        writable_copy(ROOT / name, tmp_path / name)
    write_files(tmp_path, listed_files(page))
    writable_copy(PROJECTS / "01", tmp_path / "submissions/a")
    writable_copy(OS_FOLDER, tmp_path / "projects/my_os")
    if page.name in ON_THE_COURSES_FILES:
        lay_out_the_course(tmp_path)
    folder = tmp_path / (page.parent.parent.relative_to(ROOT) if PROJECTS in page.parent.parents else "")
    for command in commands_in(page):
        streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        result = subprocess.run(
            command, shell=True, cwd=folder, env=environment(N2T=str(tmp_path)), **streams
        )
        # With no display, a game has nobody to play it.
        assert result.returncode == 0 or "waits for a key" in result.stderr, f"{command}\n{result.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
