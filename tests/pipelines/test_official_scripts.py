"""The course's own emulator scripts, unchanged, with our solutions and our tools' output."""

import shutil

import pytest

from support.in_process import run_here
from support.tools import OFFICIAL, OS_FOLDER, PROJECTS, needs_course, run, writable_copy

pytestmark = needs_course


def project(edition, number, tmp_path):
    [folder] = [path for path in (OFFICIAL / edition).iterdir() if path.name in (f"{number}", f"{number:02}")]
    return writable_copy(folder, tmp_path / folder.name)


def summary(tool, *paths, status=0):
    return run(tool, *paths, status=status).stdout.splitlines()[-1]


@pytest.fixture(params=["classic", "edition2/zip", "edition2/web-ide"])
def edition(request):
    return request.param


def test_project_4_fails_on_the_stubs_and_passes_on_our_programs(edition, tmp_path):
    folder = project(edition, 4, tmp_path)
    assert summary("CPUEmulator", folder, status=1) == "3 scripts: 1 skipped, 2 failed"
    for stub in folder.rglob("*.asm"):
        shutil.copyfile(PROJECTS / "04" / stub.name, stub)
    assert summary("CPUEmulator", folder) == "3 scripts: 2 passed, 1 skipped"


def test_projects_7_and_8_pass_unless_the_translation_is_damaged(edition, tmp_path):
    folders = [project(edition, number, tmp_path) for number in (7, 8)]
    assert summary("VMEmulator", *folders) == "11 scripts: 11 passed"
    for script in tmp_path.rglob("*VME.tst"):
        run_here("VMTranslator", script.parent)
    assert summary("CPUEmulator", *folders) == "11 scripts: 11 passed"

    for translation in tmp_path.rglob("*.asm"):
        translation.write_text(translation.read_text().replace("M+1", "M"))
    assert summary("CPUEmulator", *folders, status=1) == "11 scripts: 11 failed"


@pytest.mark.parametrize("edition", ["classic", "edition2/zip"])
def test_project_12_fails_with_no_os_class_and_passes_on_ours(edition, tmp_path):
    folder = project(edition, 12, tmp_path)
    folders = [script.parent for script in folder.rglob("*.tst")]
    run_here("JackCompiler", *folders)
    assert summary("VMEmulator", folder, status=1) == "4 scripts: 4 failed"
    for test in folders:
        shutil.copy(OS_FOLDER / f"{test.name[: -len('Test')]}.jack", test)
    run_here("JackCompiler", *folders)
    assert summary("VMEmulator", folder) == "4 scripts: 4 passed"
