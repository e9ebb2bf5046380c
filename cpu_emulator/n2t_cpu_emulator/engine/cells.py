"""Facts about memory cells, and which of them an access can disturb."""

from n2t_shared.codegen.ir import Value


class Cells[Fact]:
    """Two addresses with one base are one cell or two for certain; otherwise only their ranges tell."""

    __slots__ = ("by_base",)

    def __init__(self, by_base: dict[int, dict[int, tuple[Fact, int, int]]] | None = None) -> None:
        self.by_base = by_base or {}

    def copy(self) -> Cells[Fact]:
        return Cells({base: dict(cells) for base, cells in self.by_base.items()})

    def get(self, address: Value) -> Fact | None:
        cells = self.by_base.get(address[0])
        entry = cells and cells.get(address[1])
        return entry[0] if entry else None

    def put(self, address: Value, low: int, high: int, fact: Fact) -> None:
        self.by_base.setdefault(address[0], {})[address[1]] = (fact, low, high)

    def forget(self, address: Value, low: int, high: int, unless: Fact | None = None) -> None:
        """Drop the facts of every cell that this address may be."""
        for base, cells in self.by_base.items():
            if base == address[0]:
                cells.pop(address[1], None)
            elif cells:
                for offset in [at for at, (_, first, last) in cells.items() if first <= high and low <= last]:
                    if cells[offset][0] != unless:
                        del cells[offset]
