"""Asks a SAT solver whether a word can be other than 0."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from queue import Empty, SimpleQueue
from threading import Thread

from pysat.solvers import Glucose4

from n2t_hardware_simulator.engine.circuit import BITWISE, INPUT, READ, Logic
from n2t_shared.codegen.ir import Let, Value
from n2t_shared.hack import WORD_MASK

ONE, ZERO = 1, -1  # literals
BITS = range(16)
WAIT_SECONDS = 0.1  # on Windows, Ctrl-C is only noticed between waits

type Bits = list[int]  # a literal for each bit of a word, lowest first


class Undecided(Exception):
    """The solver used up its conflicts."""


def is_never(logic: Logic, word: Value, conflicts: int) -> bool:
    """Whether it is proved that the word is always 0."""
    return example(logic, word, conflicts, ()) is None


def example(logic: Logic, word: Value, conflicts: int, shown: Sequence[Value]) -> dict[Value, int] | None:
    """What the `shown` values are in a case where the word is not 0. INPUT and READ are the unknowns."""
    formula = _Formula(logic, [word, *shown])
    goal, words = formula.any_of(formula.bits(word)), {value: formula.bits(value) for value in shown}
    if goal == ZERO:
        return None
    solver = Glucose4(bootstrap_with=[*formula.clauses, [goal]])
    solver.conf_budget(conflicts)
    if not _is_satisfiable(solver):
        return None
    true = set(solver.get_model())
    return {value: _number(bits, true) for value, bits in words.items()}


def _is_satisfiable(solver: Glucose4) -> bool:
    """On the main thread, the solver would answer Ctrl-C itself, by a jump that crashes on Windows.

    The solver frees itself once both threads have let go of it, so a second Ctrl-C does no harm.
    """
    answers: SimpleQueue[bool | Exception | None] = SimpleQueue()

    def solve() -> None:
        try:
            answers.put(solver.solve_limited(expect_interrupt=True))
        except Exception as error:
            answers.put(error)

    thread = Thread(target=solve)
    try:
        thread.start()
        while True:
            with suppress(Empty):
                answer = answers.get(timeout=WAIT_SECONDS)
                break
    finally:
        solver.interrupt()
    thread.join()
    if answer is None:
        raise Undecided
    if isinstance(answer, Exception):
        raise answer
    return answer


def _number(bits: Bits, true: set[int]) -> int:
    """A variable that the solver has not seen is false."""
    return sum(((abs(literal) in true) == (literal > 0)) << bit for bit, literal in enumerate(bits))


class _Formula:
    """Word operations as clauses, for just the bits that matter."""

    def __init__(self, logic: Logic, roots: Sequence[Value]) -> None:
        self.clauses = [[ONE]]
        self.variable_count = ONE
        self.gates: dict[tuple[int, ...], int] = {}
        self.words: dict[int, Bits] = {0: [ZERO] * 16}
        self.reads: dict[int, list[tuple[Bits, Bits]]] = {}  # addresses and words, by memory
        lets: dict[int, Let] = {}
        for root in roots:
            for let in logic.cone(root, lets.__contains__):
                lets[let.node] = let
        needed = dict.fromkeys((node for node, _ in roots), WORD_MASK)
        for let in reversed(lets.values()):
            for (node, offset), mask in zip(let.operands, _needs(let, needed[let.node]), strict=True):
                needed[node] = needed.get(node, 0) | (_and_below(mask) if offset else mask)
        for let in lets.values():
            self.words[let.node] = self._word(let, needed[let.node])
        self._equate_reads()

    def bits(self, value: Value) -> Bits:
        node, offset = value
        if not offset:
            return self.words[node]
        return self._sum(self.words[node], [ONE if offset >> bit & 1 else ZERO for bit in BITS], ZERO)

    def any_of(self, literals: Bits) -> int:
        result = ZERO
        for literal in literals:
            result = -self._and(-result, -literal)
        return result

    def _word(self, let: Let, needed: int) -> Bits:
        _, op, operands = let
        if op == INPUT:
            return [self._variable() if needed >> bit & 1 else ZERO for bit in BITS]
        if op == READ:
            word = [self._variable() for _ in BITS]
            self.reads.setdefault(operands[0][1], []).append((self.bits(operands[1]), word))
            return word
        if op in ("shr", "shl"):
            word, padding = self.bits(operands[0]), [ZERO] * operands[1][1]
            return (word + padding)[-16:] if op == "shr" else (padding + word)[:16]
        a, b, *rest = map(self.bits, operands)
        if op in ("add", "sub"):
            return self._sum(a, b, ZERO) if op == "add" else self._sum(a, [-bit for bit in b], ONE)
        if op in ("eq", "ne"):
            return [self._differ(a, b) * (1 if op == "ne" else -1)] * 16
        if op == "select":
            chosen = self.any_of(a)
            return [self._mux(chosen, b[bit], rest[0][bit]) if needed >> bit & 1 else ZERO for bit in BITS]
        gate = {"and": self._and, "or": lambda x, y: -self._and(-x, -y), "xor": self._xor}[op]
        return [gate(a[bit], b[bit]) if needed >> bit & 1 else ZERO for bit in BITS]

    def _equate_reads(self) -> None:
        """A memory may hold anything, but one address gives one word."""
        for reads in self.reads.values():
            for (address, word), (other_address, other_word) in combinations(reads, 2):
                apart = self._differ(address, other_address)
                for a, b in zip(word, other_word, strict=True):
                    self.clauses += [[apart, a, -b], [apart, -a, b]]

    def _differ(self, a: Bits, b: Bits) -> int:
        return self.any_of(list(map(self._xor, a, b, strict=False)))

    def _sum(self, a: Bits, b: Bits, carry: int) -> Bits:
        total = []
        for x, y in zip(a, b, strict=True):
            half = self._xor(x, y)
            total.append(self._xor(half, carry))
            carry = self._mux(half, carry, x)
        return total

    def _variable(self) -> int:
        self.variable_count += 1
        return self.variable_count

    def _and(self, a: int, b: int) -> int:
        if a == ZERO or b == ZERO or a == -b:
            return ZERO
        if ONE in (a, b) or a == b:
            return b if a == ONE else a
        key = (a, b) if a < b else (b, a)
        if key not in self.gates:
            out = self.gates[key] = self._variable()
            self.clauses += [[-out, a], [-out, b], [out, -a, -b]]
        return self.gates[key]

    def _xor(self, a: int, b: int) -> int:
        sign = 1 if (a > 0) == (b > 0) else -1
        a, b = sorted((abs(a), abs(b)))
        return sign * (ZERO if a == b else self._mux(a, -b, b))

    def _mux(self, chosen: int, if_set: int, if_zero: int) -> int:
        if abs(chosen) == ONE or if_set == if_zero:
            return if_set if chosen == ONE else if_zero
        if abs(if_set) == ONE:
            return -if_set * self._and(-chosen, -if_set * if_zero)
        if abs(if_zero) == ONE:
            return -if_zero * self._and(chosen, -if_zero * if_set)
        key = (chosen, if_set, if_zero)
        if key not in self.gates:
            out = self.gates[key] = self._variable()
            self.clauses += [[-chosen, -if_set, out], [-chosen, if_set, -out]]
            self.clauses += [[chosen, -if_zero, out], [chosen, if_zero, -out]]
        return self.gates[key]


def _needs(let: Let, needed: int) -> list[int]:
    """The bits of each operand that these bits of the result depend on."""
    _, op, operands = let
    if op == "and" and not operands[1][0]:
        return [needed & operands[1][1], WORD_MASK]
    if op in BITWISE:
        return [needed, needed]
    if op in ("shr", "shl"):
        return [(needed << operands[1][1] if op == "shr" else needed >> operands[1][1]) & WORD_MASK, 0]
    if op in ("add", "sub"):
        return [_and_below(needed)] * 2
    return [WORD_MASK, needed, needed] if op == "select" else [WORD_MASK] * len(operands)


def _and_below(mask: int) -> int:
    """Carries come from the lower bits."""
    return (1 << mask.bit_length()) - 1
