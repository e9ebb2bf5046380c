"""What a caller needs to know of a class, and where that is found."""

import os
import re
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from n2t_jack_compiler.nodes import Class
from n2t_jack_compiler.parser import parse
from n2t_jack_compiler.tokenizer import tokenize
from n2t_shared.diagnostics import InputError, Report
from n2t_shared.files import files_in, has_extension
from n2t_shared.source import read_source, stem_of

if TYPE_CHECKING:
    from n2t_shared import symbol_files

# The book's OS API. Each entry is a name and its parameters, after the kind if it is no function.
OS_API = {
    "Array": "new size, method dispose",
    "Keyboard": "init, keyPressed, readChar, readLine message, readInt message",
    "Math": "init, abs x, multiply x y, divide x y, min x y, max x y, sqrt x",
    "Memory": "init, peek address, poke address value, alloc size, deAlloc o",
    "Output": "init, moveCursor i j, printChar c, printString s, printInt i, println, backSpace",
    "Screen": "init, clearScreen, setColor b, drawPixel x y, drawLine x1 y1 x2 y2, "
    "drawRectangle x1 y1 x2 y2, drawCircle x y r",
    "String": "constructor new maxLength, method dispose, method length, method charAt j, "
    "method setCharAt j c, method appendChar c, method eraseLastChar, method intValue, method setInt val, "
    "backSpace, doubleQuote, newLine",
    "Sys": "init, halt, error errorCode, wait duration",
}


class Signature(NamedTuple):
    kind: str
    parameters: list[str]


class Interface(NamedTuple):
    signatures: dict[str, Signature | None]  # None where only the name is known
    in_this_run: bool = False  # the official compiler refuses a wrong call only into such a class
    readable: bool = True


class Library:
    """The classes that one program can call: those being compiled, then the folder's others, then the OS."""

    def __init__(
        self,
        trees: Iterable[Class],
        folders: Iterable[str],
        given: dict[str, symbol_files.Class] | None = None,
    ) -> None:
        self._given = given or {}  # by --symbols-in; they count as being compiled
        self._interfaces = {tree.name: _of_tree(tree)._replace(in_this_run=True) for tree in trees}
        self._files = {
            stem_of(path): path
            for extension in (".vm", ".jack")  # a class's source tells more than its VM code
            for folder in folders
            if os.path.isdir(folder or ".")
            for path in files_in(folder, extension)
        }

    @property
    def class_names(self) -> Iterable[str]:
        return chain(self._interfaces, self._given, self._files, OS_API)

    def find(self, name: str) -> Interface | None:
        if name not in self._interfaces:
            if name in self._given:
                self._interfaces[name] = _of_symbols(self._given[name])
            elif name in self._files:
                self._interfaces[name] = _of_file(name, self._files[name])
            elif name in OS_API:
                self._interfaces[name] = _of_os_class(name)
        return self._interfaces.get(name)


def _of_tree(tree: Class) -> Interface:
    signatures: dict[str, Signature | None] = dict.fromkeys(tree.maybe_declared)
    seen = set()
    for subroutine in tree.subroutines:
        signature = Signature(
            subroutine.kind, [parameter.names[0].text for parameter in subroutine.parameters]
        )
        signatures[subroutine.name] = None if subroutine.name in seen else signature
        seen.add(subroutine.name)
    return Interface(signatures)


def _of_symbols(declared: symbol_files.Class) -> Interface:
    signatures = {
        name: found and Signature(found.kind, [parameter.name for parameter in found.parameters])
        for name, found in declared.subroutines.items()
    }
    return Interface(signatures, in_this_run=True)


def _of_os_class(name: str) -> Interface:
    signatures: dict[str, Signature | None] = {}
    for entry in OS_API[name].split(", "):
        words = entry.split()
        kind = words.pop(0) if words[0] in ("method", "constructor") else "function"
        signatures[words[0]] = Signature(kind, words[1:])
    return Interface(signatures)


def _of_file(name: str, path: str) -> Interface:
    try:
        if has_extension(path, ".jack"):
            return _of_tree(parse(tokenize(read_source(path)), Report()))
        source = read_source(path)
    except InputError, OSError:
        return Interface({}, readable=False)  # its faults are told when it is compiled or loaded
    signatures: dict[str, Signature | None] = dict.fromkeys(
        re.findall(r"function[ \t]+\w+\.(\w+)", source.text)
    )
    # VM code shows no parameters, but a whole OS class can be taken to follow the book.
    if name in OS_API and (api := _of_os_class(name).signatures).keys() <= signatures.keys():
        signatures |= api
    return Interface(signatures)
