"""Where a script may write."""

import os

from n2t_shared.diagnostics import SourceError
from n2t_shared.files import SOURCE_EXTENSIONS, has_extension, same_file
from n2t_shared.script.parser import Script
from n2t_shared.simulation.simulator import Word


def output_path(script: Script, name: Word) -> str:
    """The path for an `output-file`, which must be in the script's folder and nothing that a script reads."""
    folder = os.path.dirname(script.source.path)
    path = os.path.join(folder, name.text)
    real = os.path.realpath(path)
    if not real.startswith(os.path.join(os.path.realpath(folder), "")):
        raise SourceError("a script can only write inside its own folder", name.span)
    is_read = any(same_file(path, other) for other in (script.source.path, *script.files("compare-to")))
    if is_read or has_extension(real, *SOURCE_EXTENSIONS):
        hint = f"call it {script.source.stem}.out"
        raise SourceError(f"the output cannot go to {name.text}: scripts read such a file", name.span, hint)
    return path
