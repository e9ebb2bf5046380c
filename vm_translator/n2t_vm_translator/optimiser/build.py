"""Compiles a program so that it fits, or translates it plainly where only that is sure to be right."""

from collections.abc import Iterator
from math import inf

from n2t_shared.diagnostics import Diagnostic, InputError, Report
from n2t_shared.hack import HEAP, ROM_SIZE, STACK, STATIC
from n2t_shared.vm.commands import Program
from n2t_shared.vm.linker import BOOT, MAIN
from n2t_vm_translator import plain
from n2t_vm_translator.limits import check_rom
from n2t_vm_translator.listing import Listing
from n2t_vm_translator.optimiser.analysis.addresses import Reach, reach_of
from n2t_vm_translator.optimiser.analysis.calls import HOT
from n2t_vm_translator.optimiser.backend.assembly import as_listing
from n2t_vm_translator.optimiser.backend.code import Sections, total_words
from n2t_vm_translator.optimiser.backend.outline import outlined
from n2t_vm_translator.optimiser.backend.tables import with_tables
from n2t_vm_translator.optimiser.lift import Lifted, NeedsStandardMapping, lift
from n2t_vm_translator.optimiser.pipeline import Compiled, Observer, Spending, compile_program, with_registers

FAST = Spending(inlining=(600, 600, 400), dividers=6, for_speed=True)
SMALL = Spending(inlining=(), dividers=0, for_speed=False)
SHRINKING = (100.0, 10_000.0, inf)  # ever hotter code is outlined, until the program fits
LEAST_STACK = 128  # words


def optimise(program: Program, for_size: bool, report: Report, observer: Observer) -> Listing:
    try:
        if not program.boots:
            raise NeedsStandardMapping(
                f"there is no {MAIN} or {BOOT}, so it runs on a stack that a script sets up"
            )
        lifted = with_registers(lift(program), observer)
        reach = reach_of(lifted.procedures)
        for place, reason in lifted.doubts.items():
            if place in reach.places:
                raise NeedsStandardMapping(reason, place[1])
        _check_pointers(reach, range(STATIC + lifted.static_count))
        compiled = compile_program(lifted, SMALL if for_size else FAST, observer)
        if compiled.stack + LEAST_STACK > HEAP:
            raise NeedsStandardMapping("its variables do not fit below the heap")
        _check_pointers(reach, range(STACK, compiled.stack + LEAST_STACK))
    except NeedsStandardMapping as need:
        return _plain_instead(program, need.diagnostic, report)
    sizes = []
    for sections in map(with_tables, _versions(lifted, compiled, for_size, observer)):
        sizes.append(total_words(sections))
        if sizes[-1] <= ROM_SIZE:
            break
    listing = as_listing(sections)
    check_rom(listing.sizes, "the code is as small as it can be made; try VMEmulator, which has no ROM")
    if len(sizes) > 1 and not for_size:
        report.warning(
            f"the fastest code would need {sizes[0]:,} words of ROM, so the code that runs least was made "
            f"smaller and slower, to {sizes[-1]:,} words"
        )
    return listing


def _versions(lifted: Lifted, compiled: Compiled, for_size: bool, observer: Observer) -> Iterator[Sections]:
    """Ever smaller and slower code."""
    if not for_size:
        yield compiled.sections
        yield outlined(compiled.sections, HOT)
        compiled = compile_program(lifted, SMALL, observer)
    for hottest in SHRINKING:
        yield outlined(compiled.sections, hottest)


def _check_pointers(reach: Reach, taken: range) -> None:
    """The registers, the statics and the bottom of the stack are not used as in the standard mapping."""
    for (low, high), span in reach.low_accesses.items():
        if low < taken.stop and high >= taken.start:
            where = f"RAM[{low}]" if low == high else f"RAM[{low}..{high}]"
            raise NeedsStandardMapping(
                f"a pointer reaches {where}, which optimised code uses differently", span
            )


def _plain_instead(program: Program, reason: Diagnostic, report: Report) -> Listing:
    try:
        listing = plain.translate(program, could_optimise=False)
    except InputError as error:
        refusal = reason._replace(message=f"the program cannot be optimised: {reason.message}")
        raise InputError([refusal, *error.diagnostics]) from None
    report.warning(f"the program is not optimised: {reason.message}", reason.span)
    return listing
