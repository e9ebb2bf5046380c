"""What is to go into the dictionary, read from the compiler's output or from .vm files."""

from typing import NamedTuple

from n2t_cpu_emulator.shell.dictionary import NO_MEMBERS, Call, Word
from n2t_cpu_emulator.shell.stages import Compiled, Stages
from n2t_cpu_emulator.vm.layout import static_count
from n2t_shared.diagnostics import Report
from n2t_shared.files import files_in, with_extension
from n2t_shared.source import Source, read_source, stem_of
from n2t_shared.staleness import require_fresh
from n2t_shared.symbol_files import Class, Variable
from n2t_shared.vm.commands import Function
from n2t_shared.vm.linker import OS_CLASSES, add_functions, calls, supplied_class
from n2t_shared.vm.parser import parse


class Definitions(NamedTuple):
    classes: dict[str, Class]  # each replaces all of the class of its name
    additions: dict[str, Class]  # each replaces only the members that it has
    words: dict[str, Word]

    def overridden_by(self, later: Definitions) -> Definitions:
        words = {name: word for name, word in self.words.items() if word.file not in later.classes}
        return Definitions(self.classes | later.classes, {}, words | later.words)


NOTHING = Definitions({}, {}, {})


def from_compiler(compiled: Compiled, supplied: bool = False) -> Definitions:
    words = {
        function.name: _word(function, supplied)
        for source in compiled.code
        for function in parse(source, Report()).functions
    }
    return Definitions(*compiled.declared, words)


def from_os(stages: Stages) -> Definitions:
    """Compiled afresh, as only its Jack source tells the types."""
    paths = [with_extension(supplied_class(name), ".jack") for name in OS_CLASSES]
    return from_compiler(stages.compile_files(paths, Report()), supplied=True)


def from_folder(folder: str, stages: Stages, known: dict[str, Class], report: Report) -> Definitions:
    """Its .jack files, and the .vm files that have none. Nothing is written there."""
    jack = files_in(folder, ".jack")
    stems = set(map(stem_of, jack))
    vm = [path for path in files_in(folder, ".vm") if stem_of(path) not in stems]
    compiled = from_compiler(stages.compile_files(jack, report)) if jack else NOTHING
    return from_vm_files(vm, known, report).overridden_by(compiled)


def from_vm_files(paths: list[str], known: dict[str, Class], report: Report) -> Definitions:
    require_fresh(paths)
    functions: dict[str, Function] = {}
    classes = {}
    for path in paths:
        file = parse(read_source(path), report)
        add_functions(file, functions, report)
        for function in file.functions:
            if not function.name.startswith(f"{file.name}.") and not report.error_count:
                claim = (
                    f"the shell can only load functions whose names begin with '{file.name}.' from this file"
                )
                report.error(claim, function.commands[0].span)
        classes[file.name] = _class_of_code(file.source, file.functions, known)
    report.stop_on_errors()
    words = {name: _word(function, supplied=False) for name, function in functions.items()}
    return Definitions(classes, {}, words)


def _class_of_code(source: Source, functions: list[Function], known: dict[str, Class]) -> Class:
    """VM code has no types, and no names for its variables. An OS class is taken to follow the book."""
    book = known.get(source.stem, NO_MEMBERS) if source.stem in OS_CLASSES else NO_MEMBERS
    names = [function.name.partition(".")[2] for function in functions]
    return Class(
        [Variable("static", "int", str(number), number) for number in range(static_count(functions))],
        {name: book.subroutines.get(name) for name in names},
    )


def _word(function: Function, supplied: bool) -> Word:
    code = "".join([f"{command.span.text}\n" for command in function.commands])
    called = dict.fromkeys(Call(call.name, call.number) for call in calls([function]))
    return Word(function.commands[0].span.source.stem, code, list(called), supplied)
