"""The book's tables: mnemonics, their bits, and the predefined symbols."""

from n2t_shared import hack

# A mnemonic's position is its bit pattern. Dest bits: A, D, M. Jump bits: <0, =0, >0.
DESTS = ("", "M", "D", "MD", "A", "AM", "AD", "AMD")
JUMPS = ("", "JGT", "JEQ", "JGE", "JLT", "JNE", "JLE", "JMP")
_COMPS_OF_A = {
    "0": 0b101010,
    "1": 0b111111,
    "-1": 0b111010,
    "D": 0b001100,
    "A": 0b110000,
    "!D": 0b001101,
    "!A": 0b110001,
    "-D": 0b001111,
    "-A": 0b110011,
    "D+1": 0b011111,
    "A+1": 0b110111,
    "D-1": 0b001110,
    "A-1": 0b110010,
    "D+A": 0b000010,
    "D-A": 0b010011,
    "A-D": 0b000111,
    "D&A": 0b000000,
    "D|A": 0b010101,
}
COMPS = _COMPS_OF_A | {
    name.replace("A", "M"): 1 << 6 | bits for name, bits in _COMPS_OF_A.items() if "A" in name
}
COMP_NAMES = {bits: name for name, bits in COMPS.items()}

# Other spellings that one of the official assemblers takes.
DEST_SPELLINGS = {"DM": "MD", "ADM": "AMD"}
COMP_SPELLINGS = {
    **{f"{register}{op}D": f"D{op}{register}" for register in "AM" for op in "+&|"},
    **{f"NOT{register}": f"!{register}" for register in "ADM"},
}

PREDEFINED = {
    **{f"R{number}": number for number in range(16)},
    **{name: getattr(hack, name) for name in ("SP", "LCL", "ARG", "THIS", "THAT", "SCREEN", "KBD")},
}

C_PREFIX = 0b111


def encode(dest: str, comp: str, jump: str) -> int:
    """Pack a C-instruction whose fields the parser has already checked."""
    return C_PREFIX << 13 | COMPS[comp] << 6 | DESTS.index(dest) << 3 | JUMPS.index(jump)


def decode(word: int) -> str | None:
    """A C-instruction's assembly, or None if the language cannot spell it."""
    comp = COMP_NAMES.get(word >> 6 & 0x7F)
    if comp is None or word >> 13 != C_PREFIX:
        return None
    dest, jump = DESTS[word >> 3 & 7], JUMPS[word & 7]
    return (dest and f"{dest}=") + comp + (jump and f";{jump}")


def may_jump(word: int) -> bool:
    return word > hack.LARGEST_CONSTANT and word & 7 != 0
