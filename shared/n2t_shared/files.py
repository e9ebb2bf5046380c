"""Finding input files, and writing output whole or not at all."""

import os
from collections.abc import Iterator

from n2t_shared.diagnostics import SourceError, did_you_mean
from n2t_shared.source import Span

MAP_SUFFIX = ".map"
SOURCE_EXTENSIONS = (".hdl", ".asm", ".hack", ".vm", ".jack", ".tst", ".cmp")


def has_extension(path: str, *extensions: str) -> bool:
    return path.lower().endswith(extensions)


def files_in(folder: str, extension: str) -> list[str]:
    """A folder's own files of one kind, sorted. Hidden ones, such as macOS's `._X.vm`, don't count."""
    names = sorted(os.listdir(folder or "."))
    paths = [os.path.join(folder, name) for name in names if not name.startswith(".")]
    return [path for path in paths if has_extension(path, extension) and os.path.isfile(path)]


def files_below(top: str) -> Iterator[str]:
    """All files in and below a folder that are not hidden, sorted."""

    def refuse(error: OSError) -> None:
        raise error  # a folder that cannot be read must not pass for an empty one

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (os.path.normpath(os.path.join(folder, name)) for name in sorted(names) if name[0] != ".")


def wildcard_matches(path: str) -> list[str]:
    """As a POSIX shell expands `*` and `?`, which no Windows file has in its name. One may have a `[`."""
    if "*" not in path and "?" not in path:
        return [path]
    from glob import glob

    return sorted(glob(path.replace("[", "[[]"))) or [path]


def require_file(path: str, span: Span | None = None, extension: str = "") -> str:
    """Return the path of an existing file; otherwise stop, offering the nearest name."""
    if os.path.isdir(path):
        raise SourceError(f"{path} is a folder, not a file", span)
    if not os.path.exists(path):
        folder, name = os.path.split(path)
        beside = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
        if extension and name + extension in beside:
            raise SourceError(f"{path} does not exist", span, f"did you mean '{name}{extension}'?")
        alike = [other for other in beside if os.path.splitext(name)[1].lower() in other.lower()]
        raise SourceError(f"{path} does not exist", span, did_you_mean(name, alike))
    return path


def find_inputs(path: str, extension: str) -> list[str]:
    """The file that a command line names, or those in the folder that it names. Never empty."""
    if os.path.isdir(path):
        if found := files_in(path, extension):
            return found
        raise SourceError(f"there is no {extension} file in {path}")
    if not has_extension(require_file(path, extension=extension), extension):
        raise SourceError(f"{path} is not a {extension} file")
    return [path]


def with_extension(path: str, extension: str) -> str:
    return os.path.splitext(path)[0] + extension


def folder_name(folder: str) -> str:
    """The folder's own name, also when it is given as `.` or with a trailing slash."""
    return os.path.basename(os.path.abspath(folder))


def same_file(first: str, second: str) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def write_whole(path: str, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption or a full disk leaves the old one."""
    data = content.encode() if isinstance(content, str) else content
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe can't be replaced
        with open(path, "wb") as device:
            device.write(data)
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".{os.getpid()}.draft")
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(draft, "wb") as file:
            file.write(data)
        os.replace(draft, target)
    except OSError as error:
        raise SourceError(f"cannot write {path}: {error.strerror}") from None
    finally:
        discard(draft)


def discard(path: str) -> None:
    if os.path.isfile(path) and not os.path.islink(path):
        try:
            os.remove(path)
        except OSError:
            return
