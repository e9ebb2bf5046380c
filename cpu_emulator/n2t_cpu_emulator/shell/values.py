"""Shows a word as a value of its Jack type."""

from n2t_cpu_emulator.debug.values import primitive_text, string_text
from n2t_cpu_emulator.shell.machine import Machine
from n2t_shared.hack import HEAP, SCREEN, signed


def shown(word: int, type_name: str, machine: Machine, with_fields: bool = True) -> str:
    if text := primitive_text(word, type_name):
        return text
    if not word:
        return "null"
    is_object = HEAP <= word < SCREEN
    if type_name == "String" and is_object and (text := string_text(word, machine.ask, SCREEN - HEAP)):
        return text
    fields = machine.dictionary.variables(type_name, "field") if with_fields and is_object else []
    values = [
        f"{field.name}={shown(machine.ram[word + field.number], field.type, machine, with_fields=False)}"
        for field in fields[: SCREEN - word]
    ]
    return f"{type_name}@{signed(word)}" + (f" {{{', '.join(values)}}}" if values else "")
