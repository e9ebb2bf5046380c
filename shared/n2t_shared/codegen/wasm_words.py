"""Prints the IR's 16-bit words as WebAssembly, which computes with 32 bits."""

from n2t_shared.codegen.ir import LEAST_OFFSET, OPPOSITES, If, Let, Value
from n2t_shared.hack import WORD_MASK, signed

# Wasm's constant offsets cannot be negative, so cell 0 lies this many bytes into its memory.
FIRST_BYTE = 2 * LEAST_OFFSET

_OPS = {op: f"i32.{op}" for op in ("add", "sub", "mul", "and", "or", "xor", "shl")}
_COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "lt_s", "ge": "ge_s", "below": "lt_u", "at_least": "ge_u"}


class Words:
    """A node's local is right in its low 16 bits. The others are cleared only where a use needs that."""

    def __init__(self, first_local: int) -> None:
        self.before_first = first_local - 1
        self.node_count = 0
        self.clean: dict[int, bool] = {}  # by node, whether its high bits are known to be 0
        self.origins: dict[int, int] = {}  # by node, the cell that its `$bytes` local counts from
        self.range_checked: set[int] = set()

    def locals(self) -> str:
        distances = "".join(f" (local $bytes{node} i32)" for node in self.range_checked)
        return f"(local{' i32' * self.node_count}){distances}"

    def define(self, node: int, code: str, clean: bool) -> str:
        self.node_count = max(self.node_count, node)
        self.clean[node] = clean
        self.origins.pop(node, None)
        return f"{code} local.set {self.before_first + node}"

    def let(self, let: Let) -> str:
        node, op, operands = let
        first, second = operands[:2]
        clean = False
        if op in _OPS:
            code = f"{self.raw(first)} {self.raw(second)} {_OPS[op]}"
            if op in ("and", "or", "xor"):
                clean = (any if op == "and" else all)(map(self._is_clean, operands))
        elif op in OPPOSITES:
            code = f"i32.const 0 {self.comparison(op, first, second)} i32.sub"
        elif op == "shr":
            code, clean = f"{self.word(first)} {self.raw(second)} i32.shr_u", True
        elif op == "div":
            divisor = f"{self._signed(second)} i32.const 1 {self.word(second)} select"
            code = f"{self._signed(first)} {divisor} i32.div_s"
        else:
            code = f"{self.raw(second)} {self.raw(operands[2])} {self.word(first)} select"
            clean = all(map(self._is_clean, operands[1:]))
        return self.define(node, code, clean)

    def raw(self, value: Value) -> str:
        node, offset = value
        if not node:
            return f"i32.const {offset}"
        local = f"local.get {self.before_first + node}"
        return f"{local} i32.const {offset} i32.add" if offset else local

    def word(self, value: Value) -> str:
        return self.raw(value) + ("" if self._is_clean(value) else " i32.const 65535 i32.and")

    def access(self, address: Value) -> tuple[str, str]:
        """The operand of a load or a store, and its offset."""
        node, cell = address
        if node in self.origins:
            return f"local.get $bytes{node}", f"offset={FIRST_BYTE + 2 * (self.origins[node] + cell)}"
        base = f"{self.word((node, 0))} i32.const 1 i32.shl" if node else "i32.const 0"
        return base, f"offset={FIRST_BYTE + 2 * cell}"

    def fork(self, fork: If) -> tuple[str, dict[int, int]]:
        """The condition, and the origins that hold where it is false.

        A range check is made in bytes, which gives the accesses after it their address for nothing.
        """
        op, (node, offset), (limit_node, count), _ = fork
        if op != "at_least" or limit_node or not node or offset > 0 or count - offset > WORD_MASK:
            return self.comparison(op, fork.left, fork.right), self.origins.copy()
        self.origins.pop(node, None)
        self.range_checked.add(node)
        distance = f"{self.raw((node, 0))} i32.const 1 i32.shl i32.const {2 * offset} i32.add"
        mask = "" if self.clean[node] else f" i32.const {2 * WORD_MASK} i32.and"
        condition = f"{distance}{mask} local.tee $bytes{node} i32.const {2 * count} i32.ge_u"
        return condition, self.origins | {node: -offset}

    def comparison(self, op: str, left: Value, right: Value) -> str:
        operand = self._signed if op in ("lt", "ge") else self.word
        return f"{operand(left)} {operand(right)} i32.{_COMPARISONS[op]}"

    def _is_clean(self, value: Value) -> bool:
        return not value[0] or (not value[1] and self.clean[value[0]])

    def _signed(self, value: Value) -> str:
        return f"{self.raw(value)} i32.extend16_s" if value[0] else f"i32.const {signed(value[1])}"
