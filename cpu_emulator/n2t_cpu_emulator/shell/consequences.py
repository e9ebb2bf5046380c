"""Tells what a new definition has done to the old ones."""

from n2t_cpu_emulator.shell.dictionary import Dictionary
from n2t_cpu_emulator.shell.endings import short_name, why_trapped
from n2t_shared.diagnostics import Report


def warn_of_consequences(old: Dictionary, new: Dictionary, report: Report) -> None:
    gone = []
    for name in sorted(new.traps.keys() - old.traps.keys()):
        if name in new.words:
            claim, hint = why_trapped(new, name)
            report.warning(f"{claim}, and cannot run now", hint=hint)
        elif name in old.words:
            gone.append(name)
    for name in gone:
        callers = (each for each, word in new.words.items() if any(call.name == name for call in word.calls))
        report.warning(f"{short_name(name)} is gone, but {short_name(next(callers))} still calls it")
    for name in old.classes:
        before, now = ([field.name for field in known.variables(name, "field")] for known in (old, new))
        if before and now and before != now:
            report.warning(f"the fields of {name} have changed", hint="make its existing objects again")
