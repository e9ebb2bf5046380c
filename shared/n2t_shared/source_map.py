"""Source maps: `X.map`, beside an output X, says where each line of X came from.

A map is JSON. It holds a checksum of the output and of each source, which tell when one has changed:

    {"version": 1, "checksum": 123, "sources": [["Main.jack", 456]], "lines": [[0, 7], null, ...]}

Entry n of `lines` is for line n + 1 of the output: an index into `sources` and a line there.

A stage may add what a debugger cannot see in the output. Each of these keys is optional:

- `standard_mapping`: true for assembly that keeps the book's stack and frames, one VM command at a time.
- `jack`: for VM code, each variable as a name and a type, in the order of its segment:

    {"static": [{"name": "count", "type": "int"}], "field": [],
     "subroutines": {"Main.main": {"kind": "function", "argument": [], "local": []}}}
"""

import os
from collections.abc import Iterable
from functools import cache
from typing import Any

from n2t_shared.building import Kind, Outputs
from n2t_shared.files import MAP_SUFFIX, has_extension, is_stream
from n2t_shared.source import Source, Span, read_source

FORMAT_VERSION = 1
MAP = Kind("a source map of these tools", None, rb'\{\s*"version":\s*\d+,\s*"checksum":')
# A missing or damaged map is no fault.
_DAMAGE = (OSError, ValueError, LookupError, TypeError, RecursionError)


def add_map(
    outputs: Outputs,
    output: Source,
    origins: Iterable[Span | None] | None,
    inputs: Iterable[Source] = (),
    **facts: object,
) -> None:
    """With no origins, an old map goes. The `inputs` come first, even if no line comes from them."""
    path = output.path + MAP_SUFFIX
    if origins is None or is_stream(output.path):
        outputs.remove(path, MAP)
        return
    import json

    numbers = {source: number for number, source in enumerate(inputs)}
    lines = [span and (numbers.setdefault(span.source, len(numbers)), span.line) for span in origins]
    sources = [(_relative(source.path, output.path), _checksum(source.text)) for source in numbers]
    content = {"version": FORMAT_VERSION, "checksum": _checksum(output.text), "sources": sources}
    outputs.add(path, MAP, json.dumps(content | {"lines": lines} | facts, separators=(",", ":")) + "\n")


class SourceMaps:
    """Follows maps from an output back toward Jack, reading each file once."""

    def __init__(self) -> None:
        self._origins: dict[Source, list[tuple[Source, int] | None]] = {}
        self._line_span = cache(Source.line_span)  # many lines come from one

    def origin(self, span: Span) -> Span | None:
        """The line that this one was made from, if a fresh map says so."""
        if span.source not in self._origins:
            self._origins[span.source] = _read_map(span.source)
        origins, line = self._origins[span.source], span.line
        entry = origins[line - 1] if line <= len(origins) else None
        return entry and self._line_span(*entry)

    def chain(self, span: Span) -> list[Span]:
        """This place, then the one that it came from, and so on."""
        spans = [span]
        while len(spans) < 4 and (origin := self.origin(spans[-1])):  # .hack, .asm, .vm, .jack
            spans.append(origin)
        return spans


def map_of(output: Source, only_head: bool = False) -> dict[str, Any]:
    """All the keys of an output's map, or those before `lines`; none unless it has a fresh one."""
    if not os.path.isfile(output.path + MAP_SUFFIX):
        return {}
    import json

    try:
        text = read_source(output.path + MAP_SUFFIX).text
        head, has_lines, _ = text.partition(',"lines":')
        content = json.loads(head + "}" if only_head and has_lines else text)
        is_fresh = content["version"] == FORMAT_VERSION and content["checksum"] == _checksum(output.text)
    except _DAMAGE:
        return {}
    return dict(content) if is_fresh else {}


def recorded_sources(output: Source) -> dict[str, bool]:
    """The sources in an output's map that are still there, and for each, whether it has changed."""
    try:
        recorded = map_of(output, only_head=True)["sources"]
        paths = {_located(path, output): checksum for path, checksum in recorded}
        return {path: not _fresh(path, checksum) for path, checksum in paths.items() if os.path.isfile(path)}
    except _DAMAGE:
        return {}


def translated_assembly(path: str) -> Source | None:
    """The assembly of a .hack or .asm file, if fresh maps lead from there to VM code."""
    if not os.path.isfile(path + MAP_SUFFIX):
        return None
    assembly = read_source(path)
    if has_extension(path, ".hack"):
        sources = recorded_sources(assembly)
        if not sources or any(sources.values()):
            return None
        assembly = read_source(next(iter(sources)))
    return assembly if map_of(assembly, only_head=True) else None


def _read_map(output: Source) -> list[tuple[Source, int] | None]:
    content = map_of(output)
    try:
        sources = [_fresh(_located(path, output), checksum) for path, checksum in content["sources"]]
        return [_entry(sources[entry[0]], entry[1]) if entry else None for entry in content["lines"]]
    except _DAMAGE:
        return []


def _fresh(path: str, checksum: int) -> Source | None:
    source = read_source(path) if os.path.isfile(path) else None
    return source if source and _checksum(source.text) == checksum else None


def _entry(source: Source | None, line: int) -> tuple[Source, int] | None:
    return (source, line) if source and line in range(1, len(source.line_starts)) else None


def _located(source: str, output: Source) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(output.path), source))


def _relative(source: str, output: str) -> str:
    try:
        return os.path.relpath(source, os.path.dirname(output) or ".").replace(os.sep, "/")
    except ValueError:  # on another Windows drive
        return os.path.abspath(source)


def _checksum(text: str) -> int:
    from zlib import crc32

    return crc32(text.encode())
