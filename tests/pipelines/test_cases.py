"""Inputs that trip other tools, each with what must come of it in its case.toml."""

import shlex
import tomllib

import pytest

from support.tools import COURSE, run, writable_copy

CASES = sorted(COURSE.glob("cases/*/case.toml")) if COURSE else []


@pytest.mark.parametrize("description", CASES, ids=lambda path: path.parent.name)
def test_a_case_has_the_outcome_that_it_states(description, tmp_path):
    case = tomllib.loads(description.read_text())
    folder = writable_copy(description.parent, tmp_path)
    *setup, last = map(shlex.split, case["run"])
    for command in setup:
        run(*command, cwd=folder)
    result = run(*last, cwd=folder, status={"pass": 0, "error": 1}[case["outcome"]])
    assert [text for text in case.get("mentions", []) if text not in result.stderr] == []
