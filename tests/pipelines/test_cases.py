"""Inputs that trip other tools, or tripped ours, each with what must come of it in its case.toml."""

import tomllib

import pytest

from support.tools import COURSE, posix_only, run, writable_copy

FOLDERS = ("cases", "open-cases/verdicts")
CASES = (
    [path for folder in FOLDERS for path in sorted(COURSE.glob(f"{folder}/*/case.toml"))] if COURSE else []
)


@posix_only
@pytest.mark.parametrize("description", CASES, ids=lambda path: path.parent.name)
def test_a_case_has_the_outcome_that_it_states(description, tmp_path):
    case = tomllib.loads(description.read_text())
    folder = writable_copy(description.parent, tmp_path)
    *setup, last = case["run"]
    for command in setup:
        run("bash", "-c", command, cwd=folder)
    result = run("bash", "-c", last, cwd=folder, status=None)
    output = result.stdout + result.stderr
    assert result.returncode in {"pass": [0], "error": [1, 2]}[case["outcome"]], output
    assert [text for text in case.get("mentions", []) if text not in output] == []
    assert [text for text in case.get("absent", []) if text in output] == []
