"""Where a script may write."""

import os

from n2t_shared.building import Kind, require_writable
from n2t_shared.diagnostics import SourceError
from n2t_shared.files import SOURCE_EXTENSIONS, has_extension, is_inside, same_file
from n2t_shared.script.parser import Script
from n2t_shared.simulation.simulator import Word

ROWS = Kind("an .out file", ".out")


def check_output_file(script: Script, name: Word, is_written: bool) -> None:
    """An `output-file` must be in the script's folder, and be a new file or an .out file."""
    folder = os.path.dirname(script.source.path)
    path = os.path.join(folder, name.text)
    if not is_inside(path, folder):
        raise SourceError("a script can only write inside its own folder", name.span)
    hint = f"call it {script.source.stem}.out"
    is_read = any(same_file(path, other) for other in (script.source.path, *script.files("compare-to")))
    if is_read or has_extension(os.path.realpath(path), *SOURCE_EXTENSIONS):
        raise SourceError(f"the output cannot go to {name.text}: scripts read such a file", name.span, hint)
    try:
        if is_written:
            require_writable(path, ROWS)
    except SourceError as error:
        raise SourceError(str(error), name.span, hint) from None
