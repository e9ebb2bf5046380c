"""Address, binary and source side by side, then the symbol table."""

from collections.abc import Iterator

from n2t_assembler.parser import Assembly
from n2t_assembler.symbols import MachineCode


def listing(assembly: Assembly, code: MachineCode) -> Iterator[str]:
    addresses: dict[int, list[int]] = {}
    for address, line in enumerate(assembly.lines):
        addresses.setdefault(line, []).append(address)
    yield f"{'ROM':>5}  {'binary':16}  {'line':>5}  {assembly.source.path}"
    for line, text in enumerate(assembly.source.text.rstrip().split("\n"), 1):
        cells = [f"{code.origin + at:5}  {code.words[at]:016b}" for at in addresses.get(line, [])]
        for cell in cells or [""]:
            yield f"{cell:23}  {line:5}  {text.expandtabs(4)}".rstrip()
    for title, symbols in (("ROM  label", code.labels), ("RAM  variable", code.variables)):
        if symbols:
            yield f"\n  {title}"
            yield from (f"{address:5}  {name}" for name, address in symbols.items())
