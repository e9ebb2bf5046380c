"""The commands that the manual shows do run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess

import pytest

from support.tools import OFFICIAL, PROJECTS, ROOT, environment, needs_course, run, writable_copy

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(PROJECTS.rglob("README.md"))]
ON_THE_COURSES_FILES = ("course.md", "pipelines.md", "jack-os.md", "debugger.md")
OURS = re.compile(r"(echo|cp|Assembler|TextComparer|HardwareSimulator|(CPU|VM)\w+|Jack\w+) ")
NEEDS_A_PERSON = re.compile(r"--watch|--window|in a window|my_os|Emulator Tetris[\w/.]* *(#|$)")


def commands_in(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [line for line in lines if OURS.match(line) and not NEEDS_A_PERSON.search(line)]


def lay_out_the_course(folder):
    """The solved course, with the programs and scripts that examples name also at its top."""
    writable_copy(OFFICIAL / "classic", folder)
    for path in [*PROJECTS.glob("0[1-5]/*.hdl"), *PROJECTS.glob("04/*.asm")]:
        shutil.copyfile(path, next(folder.glob(f"{path.parent.name}/**/{path.name}")))
    for path in ROOT.glob("jack_os/*/classes/*.jack"):
        shutil.copy(path, folder / "12")
    for name, source in {"Pong": "11/Pong", "Game": "11/Seven", "MathTest": "12/MathTest"}.items():
        writable_copy(folder / source, folder / name)
    writable_copy(folder / "08/FunctionCalls/FibonacciElement", folder / "FibonacciElement")
    for pattern in ("02/ALU.*", "04/mult/*", "05/*.hdl", "07/*/BasicTest/*", "12/Math.jack"):
        for path in list(folder.glob(pattern)):
            shutil.copy(path, folder)
    run("JackCompiler", "Pong", cwd=folder)
    run("Assembler", "06/pong/Pong.asm", "-o", "Pong.hack", cwd=folder)
    run("VMTranslator", "BasicTest.vm", cwd=folder)
    run("VMTranslator", "FibonacciElement", "-o", "FibonacciElement.asm", cwd=folder)


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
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
    writable_copy(PROJECTS / "01", tmp_path / "submissions/a")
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
