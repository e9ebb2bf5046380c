"""Shows a word as a value of its Jack type."""

from n2t_cpu_emulator.shell.machine import Machine
from n2t_shared.hack import HEAP, SCREEN, WORD_MASK, signed

LONGEST_QUERY = 1_000_000  # cycles, for one call of a String method
_ESCAPES = {ord('"'): '\\"', ord("\\"): "\\\\", 128: "\\n", 129: "\\b"}


def shown(word: int, type_name: str, machine: Machine, with_fields: bool = True) -> str:
    if type_name == "boolean" and word in (0, WORD_MASK):
        return "true" if word else "false"
    if type_name == "char" and ord(" ") <= word <= ord("~"):
        return f"{word} '{chr(word)}'"
    if type_name in ("int", "char", "boolean"):
        return str(signed(word))
    if not word:
        return "null"
    is_object = HEAP <= word < SCREEN
    if type_name == "String" and is_object and (text := _string(word, machine)) is not None:
        return f'"{text}"'
    fields = machine.dictionary.variables(type_name, "field") if with_fields and is_object else []
    values = [
        f"{field.name}={shown(machine.ram[word + field.number], field.type, machine, False)}"
        for field in fields[: SCREEN - word]
    ]
    return f"{type_name}@{signed(word)}" + (f" {{{', '.join(values)}}}" if values else "")


def _string(address: int, machine: Machine) -> str | None:
    """The class may be the user's, so only its methods know where the characters are."""
    length = _ask(machine, "String.length", address)
    if length is None or length > SCREEN - HEAP:
        return None
    characters = []
    for index in range(length):
        if (code := _ask(machine, "String.charAt", address, index)) is None:
            return None
        characters.append(_ESCAPES.get(code) or (chr(code) if chr(code).isprintable() else f"\\u{code:04x}"))
    return "".join(characters)


def _ask(machine: Machine, method: str, *arguments: int) -> int | None:
    if method not in machine.dictionary.words:
        return None
    machine.begin_call(machine.dictionary.target(method), arguments)
    return machine.result if machine.run(LONGEST_QUERY) == "returned" else None
