"""Tests a hot loop's condition at its bottom, which saves a jump on every pass."""

from n2t_vm_translator.optimiser import ir
from n2t_vm_translator.optimiser.analysis.calls import HOT, CallGraph
from n2t_vm_translator.optimiser.analysis.flow import flow_of
from n2t_vm_translator.optimiser.analysis.sizes import block_size

LARGEST_TEST = 20  # words
ENTERED = 0.9  # the chance that a loop runs at all


def rotate_loops(procedure: ir.Procedure, graph: CallGraph) -> ir.Procedure:
    flow = flow_of(procedure)
    blocks = dict(procedure.blocks)
    for head, body in reversed(flow.loops.items()):  # so that a test is copied with its final targets
        test = procedure.blocks[head]
        ways, branch = ir.successors(test.exit), blocks[head].exit
        if not isinstance(branch, ir.Branch) or body.issuperset(ways) or head in ways:
            continue
        if graph.heat[procedure.name][head] >= HOT and block_size(test) <= LARGEST_TEST:
            first_test = procedure.new_label()
            chance = ENTERED if ways[0] in body else 1 - ENTERED
            blocks[first_test] = test._replace(exit=branch._replace(chance=chance))
            for source in (source for source in flow.predecessors[head] if source not in body):
                blocks[source] = blocks[source].leading_to(head, first_test)
    return procedure.with_blocks(blocks)
