"""Refuses a built file whose source has changed, so that old code never runs unnoticed.

A source map's checksums decide. With no map, a source beside the file that is newer is built again out of
sight, and the code is compared. That build is never run: the file may come from a student's own tool.
"""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from n2t_shared.diagnostics import SourceError
from n2t_shared.files import MAP_SUFFIX, files_in, folder_name, has_extension, with_extension
from n2t_shared.source import Source, Span, read_source, stem_of

SOURCE_OF = {".hack": ".asm", ".asm": ".vm", ".vm": ".jack"}
# A clone or a copy gives its files almost the same time, in any order. FAT counts in twos.
SLACK_SECONDS = 2
NO_SLACK_VARIABLE = "N2T_EXACT_TIMES"  # for make, which goes by exact times and would not ask again
_STAMP = "Made by: VMTranslator"


class Step(NamedTuple):
    """The command that makes a file."""

    tool: str
    input: str
    options: tuple[str, ...]


class Stale(NamedTuple):
    path: str
    changed: list[str]  # the sources, at any distance
    steps: list[Step]  # that mend it, in order
    notes: list[str]


def stamp(is_folder: bool, option: str | None) -> str:
    """The comment that ends our assembly. Another translator's cannot be held against a new build."""
    return " ".join(filter(None, (_STAMP, "DIR" if is_folder else "X.vm", option)))


def require_fresh(paths: Iterable[str], span: Span | None = None) -> None:
    """Stop if one of these .vm, .asm or .hack files is out of date."""
    if stale := list(filter(None, map(_stale, paths))):
        path, changed, _, notes = stale[0]
        others = [f"so is {other.path}: {other.changed[0]} has changed" for other in stale[1:]]
        claim = f"{path} is out of date: {', '.join(changed)} {'have' if changed[1:] else 'has'} changed"
        command = _command([step for each in stale for step in each.steps])
        raise SourceError(claim, span, f"run: {command}", [*others, *notes])


def _stale(path: str) -> Stale | None:
    if _extension(path) not in SOURCE_OF or not os.path.isfile(path):
        return None
    recorded = _recorded_sources(path)
    step, sources = _origin(path, list(recorded))
    if not step:
        return None
    earlier = list(filter(None, map(_stale, sources)))
    changed = [source for each in earlier for source in each.changed]
    notes = [note for each in earlier for note in each.notes]
    if recorded:
        changed += [source for source, has_changed in recorded.items() if has_changed]
    elif not changed and (newer := _newer(sources, path)):
        from n2t_shared.rebuilding import differences

        if (found := differences(step.tool, step.input, step.options, path)) is not None:
            changed, notes = newer, found
            if step.tool != "VMTranslator" and not found:
                notes = [f"if a tool of your own made it, use that in place of the {step.tool}"]
    if not changed:
        return None
    step = step._replace(options=(*step.options, *_output_options(step, path, bool(recorded))))
    return Stale(path, changed, [*(first for each in earlier for first in each.steps), step], notes)


def _extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _recorded_sources(path: str) -> dict[str, bool]:
    """Our own OS is no source of the user's: it changes when the tools are upgraded."""
    if not os.path.isfile(path + MAP_SUFFIX):
        return {}
    from n2t_shared.source_map import recorded_sources

    extension = SOURCE_OF[_extension(path)]
    return {
        source: has_changed
        for source, has_changed in recorded_sources(read_source(path)).items()
        if has_extension(source, extension) and not (extension == ".vm" and _is_supplied(source))
    }


def _is_supplied(path: str) -> bool:
    return os.path.abspath(path).split(os.sep)[-3:-1] == ["n2t_jack_os", "classes"]


def _origin(path: str, recorded: list[str]) -> tuple[Step | None, list[str]]:
    """How a file is made, and from which files: those that its map records, or else those beside it."""
    if has_extension(path, ".asm"):
        return _translation(path, recorded)
    tool = "Assembler" if has_extension(path, ".hack") else "JackCompiler"
    sources = recorded or [*filter(os.path.isfile, [with_extension(path, SOURCE_OF[_extension(path)])])]
    return Step(tool, sources[0], ()) if sources else None, sources


def _translation(path: str, sources: list[str]) -> tuple[Step | None, list[str]]:
    try:
        assembly = read_source(path)
    except OSError:
        return None, []
    _, is_stamped, rest = assembly.text.rpartition(f"\n// {_STAMP} ")
    words = rest.split() if is_stamped else _words_for_stamp(assembly, sources)
    if words[:1] not in (["DIR"], ["X.vm"]) or words[1:] not in ([], ["-O"], ["-Os"]):
        return None, []
    if not sources:
        folder = os.path.dirname(path)
        if words[0] == "X.vm":
            sources = [*filter(os.path.isfile, [with_extension(path, ".vm")])]
        elif folder_name(folder) == stem_of(path):
            sources = files_in(folder, ".vm")
    if not sources:
        return None, []
    given = sources[0] if words[0] == "X.vm" else os.path.dirname(sources[0]) or os.curdir
    return Step("VMTranslator", given, tuple(words[1:])), sources


def _words_for_stamp(assembly: Source, recorded: list[str]) -> list[str]:
    """What a map tells of assembly that has no stamp."""
    if not recorded:
        return []
    from n2t_shared.source_map import map_of

    is_file = [*map(stem_of, recorded)] == [assembly.stem]
    return ["X.vm" if is_file else "DIR", *([] if map_of(assembly).get("standard_mapping") else ["-O"])]


def _newer(sources: list[str], path: str) -> list[str]:
    latest = os.path.getmtime(path) + (0 if os.environ.get(NO_SLACK_VARIABLE) else SLACK_SECONDS)
    return [source for source in sources if os.path.getmtime(source) > latest]


def _output_options(step: Step, path: str, has_map: bool) -> Iterator[str]:
    if has_map:
        yield "-g"
    if os.path.isdir(step.input):
        default = os.path.join(step.input, folder_name(step.input))
    else:
        default = with_extension(step.input, "")
    if os.path.abspath(default) != os.path.abspath(with_extension(path, "")):
        yield from ("-o", os.path.dirname(path) or os.curdir if step.tool == "JackCompiler" else path)


def _command(steps: list[Step]) -> str:
    """Classes that are compiled alike share a command."""
    from n2t_shared.stages import command_text, not_an_option

    inputs: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for tool, given, options in steps:
        inputs.setdefault((tool, options), []).append(not_an_option(given))
    return " && ".join(command_text([tool, *paths, *options]) for (tool, options), paths in inputs.items())
