"""Source maps: `X.map`, beside an output X, says where each line of X came from.

A map is JSON. It holds a checksum of the output and of each source, so a stale one is ignored:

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

from n2t_shared.files import MAP_SUFFIX, discard, write_whole
from n2t_shared.light_typing import Any
from n2t_shared.source import Source, Span, read_source

FORMAT_VERSION = 1
# A map only improves messages, so a missing or damaged one is no fault.
_DAMAGE = (OSError, ValueError, LookupError, TypeError, RecursionError)


def write_output(path: str, text: str, origins: Iterable[Span | None] | None, **facts: object) -> None:
    """Write a stage's output, and its map if each line's origin is given."""
    write_whole(path, text)
    if origins is None:
        discard(path + MAP_SUFFIX)
        return
    import json

    numbers: dict[Source, int] = {}
    lines = [span and (numbers.setdefault(span.source, len(numbers)), span.line) for span in origins]
    sources = [(_relative(source.path, path), _checksum(source.text)) for source in numbers]
    content = {"version": FORMAT_VERSION, "checksum": _checksum(text), "sources": sources, "lines": lines}
    write_whole(path + MAP_SUFFIX, json.dumps(content | facts, separators=(",", ":")) + "\n")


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


def map_of(output: Source) -> dict[str, Any]:
    """All the keys of an output's map; none unless it has a fresh one."""
    import json

    try:
        content = json.loads(read_source(output.path + MAP_SUFFIX).text)
        is_fresh = content["version"] == FORMAT_VERSION and content["checksum"] == _checksum(output.text)
    except _DAMAGE:
        return {}
    return dict(content) if is_fresh else {}


def _read_map(output: Source) -> list[tuple[Source, int] | None]:
    content = map_of(output)
    try:
        folder = os.path.dirname(output.path)
        sources = [_fresh(os.path.join(folder, path), checksum) for path, checksum in content["sources"]]
        return [_entry(sources[entry[0]], entry[1]) if entry else None for entry in content["lines"]]
    except _DAMAGE:
        return []


def _fresh(path: str, checksum: int) -> Source | None:
    source = read_source(os.path.normpath(path)) if os.path.isfile(path) else None
    return source if source and _checksum(source.text) == checksum else None


def _entry(source: Source | None, line: int) -> tuple[Source, int] | None:
    return (source, line) if source and line in range(1, len(source.line_starts)) else None


def _relative(source: str, output: str) -> str:
    try:
        return os.path.relpath(source, os.path.dirname(output) or ".").replace(os.sep, "/")
    except ValueError:  # on another Windows drive
        return os.path.abspath(source)


def _checksum(text: str) -> int:
    from zlib import crc32

    return crc32(text.encode())
