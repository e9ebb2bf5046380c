"""Ctrl-C while the SAT solver works."""

import signal
import threading
from itertools import combinations

import pytest

from n2t_hardware_simulator.proof import solver
from n2t_hardware_simulator.proof.symbolic import Unknowns
from n2t_shared.codegen.ir import FALSE, TRUE


def all_differ(count, width):
    """With more numbers than so many bits tell apart, a solver needs ages to see that it cannot be."""
    logic = Unknowns()
    clash = logic.any_of(
        logic.compare("eq", *pair) for pair in combinations(logic.unknowns([width] * count), 2)
    )
    return logic, logic.select(clash, FALSE, TRUE)


def test_ctrl_c_stops_a_solve_and_works_again(monkeypatch):
    solving = []

    class Interrupted(solver.Glucose4):
        def solve_limited(self, **options):
            solving.append(threading.current_thread())
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            return super().solve_limited(**options)

    monkeypatch.setattr(solver, "Glucose4", Interrupted)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                solver.is_never(*all_differ(33, 5), conflicts=10**9)
    finally:
        signal.signal(signal.SIGINT, usual)

    for thread in solving:
        thread.join(30)
    assert [thread.is_alive() for thread in solving] == [False, False]


def test_a_solve_ends_with_an_answer_or_with_its_budget():
    assert solver.is_never(*all_differ(5, 2), conflicts=10_000)
    assert not solver.is_never(*all_differ(4, 2), conflicts=10_000)
    with pytest.raises(solver.Undecided):
        solver.is_never(*all_differ(33, 5), conflicts=100)
