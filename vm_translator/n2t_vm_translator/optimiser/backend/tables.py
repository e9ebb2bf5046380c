"""Keeps words in ROM, which a Hack program cannot read, only run.

An entry is two instructions that add a difference to D, and it runs on through the entries after it to the
end of its stretch. The sum is its word, less a bias. The jump that ends a stretch also takes two words; a
fetch that lands there finds the sum 0, which no word has, and tries the next entry.
"""

from collections.abc import Iterator
from itertools import count

from n2t_shared.hack import SIGN_BIT, signed
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.backend.code import Line, Sections
from n2t_vm_translator.optimiser.backend.expressions import TABLE
from n2t_vm_translator.optimiser.backend.procedures import FETCH

LONGEST_STRETCH = 12


def with_tables(sections: Sections) -> Sections:
    """Replace each mention of a table's words by its label, and add the tables."""
    labels: dict[str, str] = {}

    def labelled(line: Line) -> Line:
        if line.text.startswith(TABLE):
            return line._replace(text=labels.setdefault(line.text, f"{TABLE}{len(labels)}"))
        return line

    sections = {name: [*map(labelled, lines)] for name, lines in sections.items()}
    if not labels:
        return sections
    tables = {label: [*map(int, text.removeprefix(TABLE).split(","))] for text, label in labels.items()}
    unfit = {word % SIGN_BIT for table in tables.values() for word in table}
    bias = next(bias for bias in count() if bias not in unfit)
    code = f"""({FETCH}) @R14 M=D ({FETCH}.next) D=0 {ir.CURSOR} M=M+1 M=M+1 A=M-1 A=A-1 0;JMP
        ({FETCH}.sum) @{FETCH}.next D;JEQ @{bias} D=D+A @R14 A=M 0;JMP""".split()
    for label, table in tables.items():
        code += [f"({label[1:]})", *_entries([word - bias for word in table])]
    return {**sections, "tables of constants": [*map(Line, code)]}


def _entries(sums: list[int]) -> Iterator[str]:
    length = 0
    for index, wanted in enumerate(sums):
        length += 1
        is_last = length == LONGEST_STRETCH or index == len(sums) - 1
        is_last = is_last or signed(wanted - sums[index + 1]) == -SIGN_BIT  # no instruction holds 32768
        difference = signed(wanted if is_last else wanted - sums[index + 1])
        yield from (f"@{abs(difference)}", "D=D+A" if difference >= 0 else "D=D-A")
        if is_last:
            yield from (f"@{FETCH}.sum", "0;JMP")
            length = 0
