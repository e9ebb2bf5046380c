"""Finding input files, and writing output whole or not at all."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress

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


def is_inside(path: str, folder: str) -> bool:
    """A folder is not inside itself."""
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), ""))


def is_stream(path: str) -> bool:
    """A device, a pipe or this process's own output: it is written to, never replaced."""
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or _own_descriptor(path) is not None


def _own_descriptor(path: str) -> int | None:
    """/dev/stdout looks like an ordinary file when the shell sends the output to one."""
    if path == "-":
        return 1
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.stat(path)
            if status.st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def write_whole(path: str, content: str | bytes) -> None:
    """Replace a file in one step, whatever it holds. A name from the user goes through `building`."""
    write_together({path: content.encode() if isinstance(content, str) else content})


def write_together(contents: Mapping[str, bytes | None]) -> None:
    """Write these files, and remove those with None. An interruption or a full disk leaves all as it was."""
    streams = {path: data for path, data in contents.items() if data is not None and is_stream(path)}
    targets = {
        path: path if data is None else os.path.realpath(path)
        for path, data in contents.items()
        if path not in streams
    }
    spares = {
        path: os.path.join(os.path.dirname(target), f".{os.getpid()}.{number}")
        for number, (path, target) in enumerate(targets.items())
    }
    try:
        with ExitStack() as undo:
            for path, target in targets.items():
                if (data := contents[path]) is not None:
                    _make_folder(os.path.dirname(target), undo)
                    undo.callback(discard, spares[path] + ".draft")
                    with open(spares[path] + ".draft", "wb") as file:
                        file.write(data)
            for path, data in streams.items():
                descriptor = _own_descriptor(path)
                with open(os.dup(descriptor) if descriptor else path, "wb") as file:
                    file.write(data)
            for number, (path, target) in enumerate(targets.items(), 1):
                if not os.path.lexists(target):
                    undo.callback(discard, target)
                elif number < len(targets) or contents[path] is None:  # after the last, nothing can fail
                    undo.callback(_attempt, os.replace, spares[path] + ".old", target)
                    os.replace(target, spares[path] + ".old")
                if contents[path] is not None:
                    os.replace(spares[path] + ".draft", target)
            undo.pop_all()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SourceError(f"cannot write {path}: {error.strerror}") from None
    for spare in spares.values():
        discard(spare + ".old")


def _make_folder(folder: str, undo: ExitStack) -> None:
    if not os.path.isdir(folder):
        if (parent := os.path.dirname(folder)) != folder:
            _make_folder(parent, undo)
        os.makedirs(folder, exist_ok=True)
        undo.callback(_attempt, os.rmdir, folder)


def discard(path: str) -> None:
    _attempt(os.remove, path)


def _attempt(action: Callable[..., None], *paths: str) -> None:
    with suppress(OSError):
        action(*paths)
