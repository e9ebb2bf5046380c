"""Guards the making of one file from others."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from n2t_shared.diagnostics import SourceError
from n2t_shared.files import MAP_SUFFIX, discard, has_extension, same_file


@contextmanager
def building(output: str, inputs: Iterable[str]) -> Iterator[None]:
    """The output is no source, and a failure leaves no stale one for make to trust."""
    for path in inputs:
        if same_file(output, path):
            raise SourceError(f"the output would overwrite the input {path}", hint="name another with -o")
        if has_extension(output, os.path.splitext(path)[1].lower() or "\0"):
            raise SourceError(f"the output {output} is named like a source", hint="name another with -o")
    try:
        yield
    except Exception:
        discard(output)
        discard(output + MAP_SUFFIX)
        raise
