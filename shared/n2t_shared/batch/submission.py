"""A student's folder, and which of its files a teacher's script means."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from n2t_shared.diagnostics import SourceError, as_diagnostics
from n2t_shared.files import files_below, has_extension, is_inside
from n2t_shared.source import read_source

SUPPLIED_FOLDERS = {"demo", "builtinchips"}  # in the course's download, they hold chips that are ready made
_PLAIN_FOLDERS = {"projects", "tests", "test"}  # they tell nothing of what is in them
_PROJECT = re.compile(r"(?:project[-_ ]?)?0*([0-9]{1,2})")
_LIKE_A_PROJECT = re.compile(r"(?:p|proj|project|ch|chapter|ex|exercise|unit|week)?[-_ ]?0*([0-9]+)")
_TEACHERS = "in the teacher's folder, which is graded only if it is named as a student's"
_ELSEWHERE = "not in the project's folder"


class Submission(NamedTuple):
    root: str
    files: list[str]
    teachers: Collection[str] = ()  # those of its files that lie in the teacher's folder
    fault: str | None = None  # why it cannot be read

    def find(self, *wanted: str, copies_in: Collection[str] = ()) -> str:
        """The student's own version of a teacher's file; of several, the first there is.

        A file in a folder named in `copies_in` counts only if there is no other.
        """
        folder = os.path.dirname(wanted[0])
        names = [os.path.basename(path) for path in wanted]
        searched = self._searched(folder, [os.path.splitext(name)[1].lower() for name in names])
        for name in names:
            if found := _named(name, searched):
                originals = [path for path in found if not self._is_in(path, map(_key, copies_in))]
                return self._checked(_best(originals or found, self._likeness(folder, name)))
        notes = [
            f"{path} is {_TEACHERS if path in self.teachers else _ELSEWHERE}"
            for name in names
            for path in _named(name, self.files)
        ]
        raise SourceError(self.fault or f"there is no {' or '.join(names)} in {self.root}", notes=notes)

    def namesakes(self, path: str) -> list[str]:
        """The student's other files of this one's name."""
        others = [other for other in _named(os.path.basename(path), self.files) if other != path]
        return [
            other
            for other in others
            if other not in self.teachers and not self._is_in(other, SUPPLIED_FOLDERS)
        ]

    def _searched(self, folder: str, extensions: list[str]) -> list[str]:
        """The student's files of these kinds: those in the project's folder, if there is one."""
        supplied, project = SUPPLIED_FOLDERS - {_key(os.path.basename(folder))}, project_of(folder)
        own = [
            path
            for path in self.files
            if has_extension(path, *extensions) and path not in self.teachers
            if not self._is_in(path, supplied)
        ]
        return [path for path in own if project and self._is_in(path, [project])] or own

    def _likeness(self, folder: str, name: str) -> Callable[[str], tuple[int, ...]]:
        """How much a student's path is like the teacher's. Folders that are above both tell nothing."""
        project = project_of(folder)
        above_both = set(_keys(os.path.abspath(self.root)))
        teachers = set(_keys(os.path.abspath(folder))) - above_both - _PLAIN_FOLDERS

        def likeness(path: str) -> tuple[int, ...]:
            folders = self._folders(path)
            alike = teachers.intersection(folders)
            unlike = set(folders) - teachers - _PLAIN_FOLDERS
            numbers = [match[1] for match in map(_LIKE_A_PROJECT.match, folders) if match]
            return len(alike), project in numbers, -len(unlike), -len(folders), path.endswith(name)

        return likeness

    def _folders(self, path: str) -> list[str]:
        return _keys(os.path.dirname(os.path.relpath(path, self.root)))

    def _is_in(self, path: str, folders: Iterable[str]) -> bool:
        return not set(folders).isdisjoint(self._folders(path))

    def _checked(self, path: str) -> str:
        for entry in os.scandir(os.path.dirname(path) or os.curdir):
            if entry.is_symlink() and entry.is_file() and not is_inside(entry.path, self.root):
                raise SourceError(f"{entry.path} is a link to a file outside {self.root}")
        return path


def read_submission(root: str, tests: str) -> Submission:
    """If the teacher's folder lies inside, its stubs and solutions are not the student's."""
    try:
        files = [path for path in files_below(root) if os.path.isfile(path)]
    except OSError as error:
        return Submission(root, [], fault=as_diagnostics(error)[0].message)
    teachers = {path for path in files if is_inside(path, tests)} if is_inside(tests, root) else set()
    return Submission(root, files, teachers)


def project_of(folder: str) -> str | None:
    """The number of the project that a folder is, or lies in."""
    return next(filter(_PROJECT.fullmatch, reversed(_keys(os.path.abspath(folder)))), None)


def same_text(first: str, second: str) -> bool:
    return read_source(first).text == read_source(second).text


def _key(folder: str) -> str:
    """`01`, `1` and `Project 1` are one name."""
    match = _PROJECT.fullmatch(folder.lower())
    return match[1] if match else folder.lower()


def _keys(folders: str) -> list[str]:
    return [_key(name) for name in folders.split(os.sep) if name]


def _named(name: str, paths: list[str]) -> list[str]:
    return [path for path in paths if os.path.basename(path).lower() == name.lower()]


def _best(paths: list[str], likeness: Callable[[str], tuple[int, ...]]) -> str:
    most = max(map(likeness, paths))
    first, *others = [path for path in paths if likeness(path) == most]
    if not all(same_text(first, other) for other in others):
        claim = f"there are several {os.path.basename(first)} to choose from"
        raise SourceError(claim, hint="hand in only one of them", notes=[first, *others])
    return first
