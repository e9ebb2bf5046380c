"""Builds the IR's expressions: folds constants, and computes no value twice."""

from n2t_shared.codegen.ir import FALSE, MEANINGS, OPPOSITES, TRUE, Let, Statement, Value
from n2t_shared.hack import SIGN_BIT, WORD_MASK

ANY_WORD = (0, WORD_MASK)


def constant(number: int) -> Value:
    return 0, number & WORD_MASK


def plus(value: Value, number: int) -> Value:
    node, offset = value
    if node:
        return node, (offset + number + SIGN_BIT & WORD_MASK) - SIGN_BIT
    return 0, offset + number & WORD_MASK


class Arithmetic:
    def __init__(self) -> None:
        self.code: list[Statement] = []
        self.definitions: list[Let | None] = [None]  # by node
        self.numbered: dict[tuple[str, tuple[Value, ...]], Value] = {}
        self.ranges: dict[int, tuple[int, int]] = {}  # the least and greatest that a node can be

    def new_node(self) -> int:
        self.definitions.append(None)
        return len(self.definitions) - 1

    def bounds(self, value: Value) -> tuple[int, int]:
        node, offset = value
        if not node:
            return offset, offset
        low, high = self.ranges.get(node, ANY_WORD)
        return (low + offset, high + offset) if low + offset >= 0 and high + offset <= WORD_MASK else ANY_WORD

    def node_of(self, value: Value) -> Value:
        """The same word as a node with no offset, or as a constant."""
        if not value[0] or not value[1]:
            return value
        result = self._let("add", (value[0], 0), constant(value[1]))
        self.ranges.setdefault(result[0], self.bounds(value))
        return result

    def add(self, left: Value, right: Value) -> Value:
        if not right[0]:
            return plus(left, right[1])
        if not left[0]:
            return plus(right, left[1])
        first, second = sorted((left[0], right[0]))
        return plus(self._let("add", (first, 0), (second, 0)), left[1] + right[1])

    def sub(self, left: Value, right: Value) -> Value:
        if not right[0]:
            return plus(left, -right[1])
        if left[0] == right[0]:
            return constant(left[1] - right[1])
        return plus(self._let("sub", (left[0], 0), (right[0], 0)), left[1] - right[1])

    def invert(self, value: Value) -> Value:
        made = self._definition(value)
        if made and made.op in OPPOSITES:
            return self._let(OPPOSITES[made.op], *made.operands)
        if made and made.op == "xor" and made.operands[1] == TRUE:
            return made.operands[0]
        return self._let("xor", value, TRUE) if value[0] else constant(~value[1])

    def bitwise(self, op: str, left: Value, right: Value) -> Value:
        """and, or, xor."""
        if left < right:
            left, right = right, left  # a constant ends up on the right
        if not left[0]:
            return constant(MEANINGS[op](left[1], right[1]))
        if left == right:
            return FALSE if op == "xor" else left
        if right == FALSE:
            return FALSE if op == "and" else left
        if right == TRUE:
            return left if op == "and" else TRUE if op == "or" else self.invert(left)
        result = self._let(op, left, right)
        if op == "and" and result[0]:
            self.ranges.setdefault(result[0], (0, min(self.bounds(left)[1], self.bounds(right)[1])))
        return result

    def scale(self, op: str, value: Value, amount: Value) -> Value:
        """mul, div, shl, shr."""
        if not value[0] and not amount[0]:
            return constant(MEANINGS[op](value[1], amount[1]))
        return value if amount == (0, op in ("mul", "div")) else self._let(op, value, amount)

    def compare(self, op: str, left: Value, right: Value) -> Value:
        if left == right or not (left[0] or right[0]):
            return constant(MEANINGS[op](left[1] & WORD_MASK, right[1] & WORD_MASK))
        if op in ("eq", "ne"):
            (low, high), (first, last) = self.bounds(left), self.bounds(right)
            if left[0] == right[0] or high < first or last < low:
                return FALSE if op == "eq" else TRUE
            if right == FALSE and (made := self._definition(left)):
                if made.op in OPPOSITES:
                    return left if op == "ne" else self.invert(left)
                if made.op == "sub":
                    return self._let(op, *made.operands)
            if not right[0]:
                return self._let(op, (left[0], 0), constant(right[1] - left[1]))
        return self._let(op, left, right)

    def select(self, condition: Value, if_set: Value, if_zero: Value) -> Value:
        if not condition[0] or if_set == if_zero:
            return if_set if condition[1] else if_zero
        return self._let("select", condition, if_set, if_zero)

    def _definition(self, value: Value) -> Let | None:
        return None if value[1] else self.definitions[value[0]]

    def _let(self, op: str, *operands: Value) -> Value:
        value = self.numbered.get((op, operands))
        if value is None:
            statement = Let(len(self.definitions), op, operands)
            self.definitions.append(statement)
            self.code.append(statement)
            value = self.numbered[op, operands] = (statement.node, 0)
        return value
