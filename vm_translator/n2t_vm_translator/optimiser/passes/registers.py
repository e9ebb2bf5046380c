"""Gives `pointer` and `temp` their full meaning, where a program relies on it.

Compiled Jack sets them before each use, and then they are local variables. But a function starts with its
caller's THIS and THAT, and all functions share `temp`.
"""

from n2t_shared.hack import TEMP, TEMP_SIZE
from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.liveness import liveness_of
from n2t_vm_translator.optimiser.lift import POINTERS

TEMPS = {f"temp{index}": f"@{TEMP + index}" for index in range(TEMP_SIZE)}
POINTERS_AT_RESET = {"this": "@3", "that": "@4"}


def share_temps(procedures: ir.Procedures, all_are_seen: bool) -> ir.Procedures:
    """A temp that carries a value into a function, out of one or past a call becomes a global."""
    carried = set(TEMPS) if all_are_seen else set()
    for procedure in procedures.values():
        flow = flow_of(procedure)
        liveness = liveness_of(procedure)
        carried |= liveness.entering[ir.ENTRY]
        for label in flow.order:
            for statement, live in liveness.backwards(label):
                if isinstance(statement, ir.Call):
                    carried |= live
    shared = {name: address for name, address in TEMPS.items() if name in carried}
    return (
        {name: _renamed(procedure, shared) for name, procedure in procedures.items()}
        if shared
        else procedures
    )


def inherit_pointers(procedures: ir.Procedures) -> ir.Procedures:
    """A pointer that a function reads before setting it becomes one more parameter."""
    procedures = dict(procedures)
    callers = CallGraph(procedures).callers
    waiting = dict.fromkeys(procedures)
    while waiting:
        name, _ = waiting.popitem()
        live = liveness_of(procedures[name]).entering[ir.ENTRY]
        inherited = tuple(
            each for each in POINTERS if each in live and each not in procedures[name].parameters
        )
        if inherited and name != ir.START:
            procedures[name] = procedures[name].with_parameters(procedures[name].parameters + inherited)
            for caller in callers[name]:
                procedures[caller] = _passing(procedures[caller], name, inherited)
                waiting[caller] = None
    return {**procedures, ir.START: _renamed(procedures[ir.START], POINTERS_AT_RESET)}


def _passing(caller: ir.Procedure, callee: str, pointers: tuple[str, ...]) -> ir.Procedure:
    def extended(statement: ir.Statement) -> ir.Statement:
        if isinstance(statement, ir.Call) and statement.callee == callee:
            return statement._replace(operands=statement.operands + pointers)
        return statement

    return caller.with_statements(extended)


def _renamed(procedure: ir.Procedure, names: dict[str, str]) -> ir.Procedure:
    return procedure.with_variables(lambda name: names.get(name, name))
