"""A command's outputs: all are written or none is, and none replaces a file of another kind."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from n2t_shared.diagnostics import SourceError
from n2t_shared.files import SOURCE_EXTENSIONS, has_extension, is_stream, same_file, write_together

SIGNATURE_BYTES = 4096
# Any output may be saved to compare later ones with, so a new .cmp file misleads nobody.
_RESERVED_EXTENSIONS = tuple(extension for extension in SOURCE_EXTENSIONS if extension != ".cmp")


class Kind(NamedTuple):
    """A file is of a kind if it has the extension, or if it begins with the signature."""

    name: str
    extension: str | None  # None where files of many kinds share it, as they do .json
    signature: bytes | None = None  # a regular expression


HACK = Kind("machine code", ".hack", rb"([01]{16}\r?\n)+[01]{0,16}\r?\Z")
ASSEMBLY = Kind("assembly", ".asm", rb"(//.*\n|\(\S+\)\n|\n)* {4}(@\S+|[-+!&|=;01AMD]+(J..)?)\n")
VM_CODE = Kind("VM code", ".vm")
PICTURE = Kind("a picture", ".png")


class Outputs:
    """Collects files for `write`. Until then nothing is touched, so a command that fails changes nothing."""

    def __init__(self, inputs: Iterable[str] = ()) -> None:
        self._inputs = list(inputs)
        self._contents: dict[str, str | bytes | None] = {}
        self._paths: dict[str, str] = {}  # by real path

    def add(self, path: str, kind: Kind, content: str | bytes) -> None:
        if not is_stream(path):
            for source in self._inputs:
                if same_file(path, source):
                    raise SourceError(f"the output would overwrite the input {source}", hint="name another")
            require_writable(path, kind)
            real = os.path.normcase(os.path.realpath(path))
            if real in self._paths:
                raise SourceError(f"two outputs would go to {self._paths[real]}", hint="give each its own")
            self._paths[real] = path
        elif earlier := self._contents.get(path):
            content = _encoded(earlier) + _encoded(content)
        self._contents[path] = content

    def remove(self, path: str, kind: Kind) -> None:
        """A file of another kind stays."""
        if os.path.isfile(path) and _is_of_kind(path, kind):
            self._contents[path] = None

    def write(self) -> None:
        contents = self._contents.items()
        write_together({path: None if content is None else _encoded(content) for path, content in contents})


def write_output(path: str, kind: Kind, content: str | bytes) -> None:
    """For a command that has only one."""
    outputs = Outputs()
    outputs.add(path, kind, content)
    outputs.write()


def require_writable(path: str, kind: Kind) -> None:
    """Stop if an output of this kind may not go there. It is the file behind any link that counts."""
    if is_stream(path):
        return
    if os.path.isdir(path) or not os.path.basename(path):
        raise SourceError(f"cannot write {path}: it is a folder, not a file")
    real = os.path.realpath(path)
    named = f"{path}, a link to {real}," if os.path.islink(path) else path
    if os.path.exists(real):
        is_empty = kind.signature and not os.path.getsize(real)  # as mktemp leaves it
        if not (is_empty or _is_of_kind(real, kind)):
            claim = f"{named} is not {kind.name}, so it is not replaced"
            raise SourceError(claim, hint="give the output another name, or move that file away")
    if has_extension(real, *_RESERVED_EXTENSIONS) and not has_extension(real, kind.extension or "\0"):
        raise SourceError(f"the output {named} is named like a source", hint="give it another extension")


def _is_of_kind(path: str, kind: Kind) -> bool:
    if kind.extension and has_extension(path, kind.extension):
        return True
    if not kind.signature or has_extension(path, *SOURCE_EXTENSIONS):
        return False
    try:
        with open(path, "rb") as file:
            return bool(re.match(kind.signature, file.read(SIGNATURE_BYTES)))
    except OSError:
        return False


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
