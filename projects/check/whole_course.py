"""Runs the course's own tests on our solutions and tools, with as few processes as it can."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from results import Result, compare, run, together
from workspace import PROJECTS, Workspace, ending_in, folders_of, supply_class_under_test, vm_programs


def check_course(workspace: Workspace) -> Iterator[Result]:
    """run the course's own tests on the solutions in projects/"""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        steps = (_chips, _programs, _syntax_trees)
        for results in pool.map(lambda step: list(step(workspace)), steps):
            yield from results


def _chips(workspace: Workspace) -> Iterator[Result]:
    files = workspace.copy(1, 2, 3, 5)
    _solve(ending_in(".hdl", files), "0[1235]")
    examples = workspace.copy(None) if files else []
    yield from _simulate("HardwareSimulator", files + examples, workspace, "--keys", "K,Y")


def _programs(workspace: Workspace) -> Iterator[Result]:
    programs, sources = workspace.copy(4), ending_in(".asm", workspace.copy(6))
    solved = ending_in(".asm", programs)
    _solve(solved, "04")
    if solved or sources:
        # A command with one bad input writes nothing, so each project has its own.
        builds = [run("Assembler", *files) for files in (solved, sources) if files]
        results = []
        for source in sources if builds[-1].passed else ():
            # The course has no binary of its largest program, but has it with and without symbols.
            twin = source.with_stem(f"{source.stem}L")
            expected = workspace.machine_code_for(source) or (twin in sources and twin.with_suffix(".hack"))
            if expected:
                results.append(compare(workspace.name(source), source.with_suffix(".hack"), expected))
        yield together(f"Assembler: {len(results)} files compared", builds + results)
    vm_tests = workspace.copy(7, 8)
    if translations := [run("VMTranslator", program) for program in vm_programs(vm_tests)]:
        yield together(f"VMTranslator: {len(translations)} programs translated", translations)
    yield from _simulate("CPUEmulator", programs + vm_tests, workspace)

    os_tests = workspace.copy(12)
    groups = [folders_of(ending_in(".jack", files)) for files in (workspace.copy(9, 11), os_tests)]
    if builds := [run("JackCompiler", *folders) for folders in groups if folders]:
        yield together(f"JackCompiler: {sum(map(len, groups))} programs compiled", builds)
    for folder in folders_of(os_tests):
        supply_class_under_test(folder)
    yield from _simulate("VMEmulator", vm_tests + os_tests, workspace)


def _syntax_trees(workspace: Workspace) -> Iterator[Result]:
    if sources := ending_in(".jack", workspace.copy(10)):
        results = [run("JackAnalyzer", "--tokens", *sources)]
        for source in sources if results[0].passed else ():
            for expected in workspace.xml_for(source):
                results.append(compare(str(expected), source.parent / "xml" / expected.name, expected))
        yield together(f"JackAnalyzer: {len(results) - 1} files compared", results)


def _solve(stubs: list[Path], projects: str) -> None:
    solutions = {path.name.lower(): path for path in PROJECTS.glob(f"{projects}/*")}
    for stub in stubs:
        if solution := solutions.get(stub.name.lower()):
            shutil.copyfile(solution, stub)


def _simulate(tool: str, files: list[Path], workspace: Workspace, *options: str) -> Iterator[Result]:
    folders = folders_of(ending_in(".tst", files))
    outermost = [folder for folder in folders if not set(folder.parents).intersection(folders)]
    if outermost:
        yield run(tool, *map(workspace.name, outermost), *options, cwd=workspace.root.parent)
