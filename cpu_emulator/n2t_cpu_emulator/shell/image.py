"""A machine in a file: a line that tells the format's version, then compressed JSON with its checksum."""

import os
import re
import zlib
from typing import NamedTuple

from n2t_cpu_emulator.shell.dictionary import RING, Dictionary
from n2t_shared import VERSION
from n2t_shared.building import Kind, write_output
from n2t_shared.diagnostics import SourceError
from n2t_shared.files import require_file
from n2t_shared.hack import KBD, STACK, STATIC, WORD_MASK
from n2t_shared.records import from_json, to_json

FORMAT_VERSION = 1
SIGNATURE = b"JackShell image "
IMAGE = Kind("an image", None, SIGNATURE)
MOST_BYTES = 64 << 20  # the fullest machine needs about one


class Image(NamedTuple):
    toolchain: str  # its version, on which the translator's shared routines depend
    dictionary: Dictionary
    ram: list[int]


def is_image(path: str) -> bool:
    if not os.path.isfile(path):  # a pipe would lose what is read here
        return False
    with open(path, "rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


def write_image(path: str, dictionary: Dictionary, ram: memoryview) -> None:
    content = zlib.compress(to_json(Image(VERSION, dictionary, ram.tolist())).encode())
    write_output(path, IMAGE, b"%s%d\n%s" % (SIGNATURE, FORMAT_VERSION, content))


def read_image(path: str) -> Image:
    with open(require_file(path), "rb") as file:
        heading, content = file.readline(100), file.read(MOST_BYTES)
    if not heading.startswith(SIGNATURE):
        raise SourceError(f"{path} is not a JackShell image", hint="an image is made with :save")
    version = re.fullmatch(rb"([0-9]+)\n", heading.removeprefix(SIGNATURE))
    if version and int(version[1]) > FORMAT_VERSION:
        claim = f"{path} has image format {int(version[1])}; this JackShell reads format {FORMAT_VERSION}"
        raise SourceError(claim, hint="it was saved by a newer JackShell; upgrade to resume it")
    try:
        unpacker = zlib.decompressobj()
        image = from_json(Image, unpacker.decompress(content, MOST_BYTES))
        is_whole = unpacker.eof and not unpacker.unused_data
        if version and int(version[1]) == FORMAT_VERSION and is_whole and _fits_the_machine(image):
            return image
    except zlib.error, ValueError:
        pass
    raise SourceError(f"the image {path} is damaged", hint="it was cut short or changed after it was saved")


def _fits_the_machine(image: Image) -> bool:
    rom, words, classes, statics, routines, links, traps = image.dictionary
    places = [*routines.values(), *traps.values(), *(at for addresses in links.values() for at in addresses)]
    places += [at for word in words.values() for at in (word.address, word.address + word.size)]
    return (
        len(image.ram) == KBD + 1
        and len(rom) <= RING
        and all(0 <= word <= WORD_MASK for word in rom + image.ram)
        and all(0 <= address < len(rom) for address in places)
        and all(word.file in classes and word.file == os.path.basename(word.file) for word in words.values())
        and all(
            STATIC <= statics.get(name, {}).get(variable.name, 0) < STACK
            for name in classes
            for variable in image.dictionary.variables(name, "static")
        )
    )
