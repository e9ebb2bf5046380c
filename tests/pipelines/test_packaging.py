"""The root package and the stages say the same, and installs work away from the checkout."""

import os
import subprocess
import sys
import tomllib
import venv

import pytest

from n2t_shared import VERSION
from support.tools import ROOT, write_files

WHOLE = tomllib.loads((ROOT / "pyproject.toml").read_text())
STAGES = {
    path.parent.name: tomllib.loads(path.read_text())["project"] for path in ROOT.glob("*/pyproject.toml")
}


def requirements(project):
    return {*project["dependencies"], *project.get("optional-dependencies", {}).get("simulation", [])}


def test_the_root_bundles_exactly_what_the_stages_declare():
    packages = WHOLE["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert sorted(packages) == sorted(f"{stage}/n2t_{stage}" for stage in STAGES)
    assert WHOLE["project"]["scripts"] == {
        k: v for stage in STAGES.values() for k, v in stage["scripts"].items()
    }
    needed = set().union(*map(requirements, STAGES.values()))
    assert set(WHOLE["project"]["dependencies"]) == {name for name in needed if not name.startswith("n2t-")}
    assert all(name.endswith(f"=={VERSION}+local") for name in needed if name.startswith("n2t-"))
    assert {stage["version"] for stage in STAGES.values()} == {f"{VERSION}+local"}
    assert WHOLE["project"]["version"] == VERSION


def install(folder, *arguments):
    """A new environment with these packages. Gives a function that runs a command in it."""
    venv.create(folder / "env")
    [python] = [*folder.glob("env/bin/python"), *folder.glob("env/Scripts/python.exe")]
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}  # or the checkout runs
    subprocess.run([*pip, *arguments], check=True, cwd=folder, env=env)

    def run(command, *words):
        return subprocess.check_output([python.with_name(command), *words], cwd=folder, env=env, text=True)

    return run


@pytest.fixture
def hello(tmp_path):
    main = "class Main { function void main() { do Memory.poke(8000, 6 * 7); return; } }"
    return write_files(tmp_path, {"App/Main.jack": main, "X.asm": "@5"})


def test_an_install_gives_every_command(hello):
    run = install(hello, ROOT)
    for command in WHOLE["project"]["scripts"]:
        assert VERSION in run(command, "--version")
    run("JackCompiler", "App")
    run("VMTranslator", "App")
    assert run("CPUEmulator", "App/App.asm", "--headless", "--print", "RAM[8000]") == "RAM[8000]=42\n"


def test_the_assembler_installs_alone(hello):
    run = install(hello, ROOT / "shared", ROOT / "assembler")
    run("Assembler", "X.asm")
    assert (hello / "X.hack").read_text() == "0000000000000101\n"
    modules = run("python", "-c", "import pkgutil; print(*(m.name for m in pkgutil.iter_modules()))").split()
    stages_and_heavy = [name for name in modules if name.startswith(("n2t", "wasmtime", "pygame"))]
    assert stages_and_heavy == ["n2t_assembler", "n2t_shared"]
