"""What the commands show: code at each level, the dictionary, variables and RAM."""

from collections.abc import Iterator

from n2t_cpu_emulator.shell.dictionary import RING, RING_SIZE, Dictionary, Word
from n2t_cpu_emulator.shell.endings import short_name
from n2t_cpu_emulator.shell.linker import is_instruction
from n2t_cpu_emulator.shell.session import Session
from n2t_cpu_emulator.shell.stages import HOME
from n2t_cpu_emulator.shell.values import shown
from n2t_shared.diagnostics import SourceError, did_you_mean
from n2t_shared.hack import KBD, STACK, STATIC, signed
from n2t_shared.script.values import parse_number


def chosen_words(session: Session, name: str) -> dict[str, Word]:
    """A function, or a class's; with no name, the last entry's."""
    dictionary = session.dictionary
    if not name:
        if not session.latest:
            raise SourceError("the last entry made no code", hint="name a function, such as Math.abs")
        return session.latest
    for full in (f"{HOME}.{name}", name):
        if full in dictionary.words:
            return {full: dictionary.words[full]}
    if name not in dictionary.classes:
        known = [*map(short_name, dictionary.words), *dictionary.classes]
        raise SourceError(f"there is no function or class '{name}'", hint=did_you_mean(name, known))
    return {full: word for full, word in dictionary.words.items() if word.file == name}


def vm_code(session: Session, name: str) -> Iterator[str]:
    for word in chosen_words(session, name).values():
        yield from word.code.splitlines()


def assembly(session: Session, name: str) -> Iterator[str]:
    for word in chosen_words(session, name).values():
        yield from session.linker.assembly(session.dictionary, word)


def binary(session: Session, name: str) -> Iterator[str]:
    rom = session.dictionary.rom
    for word in chosen_words(session, name).values():
        instructions = filter(is_instruction, session.linker.assembly(session.dictionary, word))
        for address, line in enumerate(instructions, word.address):
            bits = (rom if address < len(rom) else session.machine.program.words)[address]
            yield f"{address:5}  {bits:016b}  {line.strip()}"


def words(session: Session, name: str) -> Iterator[str]:
    dictionary = session.dictionary
    if name:
        yield f"{'ROM':>5}  {'words':>5}  subroutine"
        for full, word in chosen_words(session, name).items():
            yield f"{word.address:5}  {word.size:5}  {heading(dictionary, full)}"
        return
    yield f"{'words':>6}  class"
    for class_name in sorted(dictionary.classes):
        own = {full: word for full, word in dictionary.words.items() if word.file == class_name}
        names = " ".join(full.partition(".")[2] for full, word in own.items() if not word.supplied)
        yield f"{sum(word.size for word in own.values()):6,}  {class_name}" + (names and f": {names}")
    statics = sum(map(len, dictionary.statics.values()))
    yield (
        f"{dictionary.free_room:,} of {RING:,} words are free, beside a ring of {RING_SIZE:,}; "
        f"so are {STACK - STATIC - statics} of {STACK - STATIC} static variables"
    )


def heading(dictionary: Dictionary, name: str) -> str:
    if not (found := dictionary.subroutine(name)):
        return name
    parameters = ", ".join(f"{parameter.type} {parameter.name}" for parameter in found.parameters)
    return f"{found.kind} {found.type} {short_name(name)}({parameters})"


def variables(session: Session, class_name: str) -> Iterator[str]:
    dictionary = session.dictionary
    if class_name and class_name not in dictionary.classes:
        raise SourceError(
            f"there is no class '{class_name}'", hint=did_you_mean(class_name, dictionary.classes)
        )
    for _, type_name, name, _ in dictionary.variables(class_name or HOME, "static"):
        address = dictionary.statics[class_name or HOME][name]
        value = shown(session.machine.ram[address], type_name, session.machine)
        yield f"{f'RAM[{address}]':8}  {type_name} {name} = {value}"


def ram(session: Session, argument: str) -> Iterator[str]:
    """FIRST, FIRST..LAST or FIRST COUNT. A variable of the shell's stands for the address that it holds."""
    first_text, dots, rest = argument.partition("..")
    parts = [first_text.strip(), rest.strip()] if dots else argument.split()
    if len(parts) > 2:
        raise SourceError("too many numbers", hint="write :ram 2048..2055, or :ram 2048 8")
    first, *second = [_number(session, part) for part in parts or ["0", str(STATIC)]]
    last = first if not second else second[0] if dots else first + second[0] - 1
    if not 0 <= first <= last <= KBD:
        raise SourceError(f"RAM has no addresses from {first} to {last}", hint=f"it runs from 0 to {KBD}")
    for address in range(first, last + 1):
        yield f"RAM[{address}]={signed(session.machine.ram[address])}"


def _number(session: Session, text: str) -> int:
    if address := session.dictionary.statics.get(HOME, {}).get(text):
        return session.machine.ram[address]
    if (number := parse_number(text)) is None:
        raise SourceError(f"'{text}' is neither a number nor a variable")
    return number
