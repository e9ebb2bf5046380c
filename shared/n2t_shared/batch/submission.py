"""A student's folder, held against a teacher's scripts."""

import os

from n2t_shared.diagnostics import SourceError, as_diagnostics
from n2t_shared.files import files_below
from n2t_shared.light_typing import NamedTuple


class Submission(NamedTuple):
    root: str
    tests: str
    files: dict[str, list[str]]  # paths by name, in lower case
    fault: str | None = None  # why it cannot be read

    def find(self, *wanted: str) -> str:
        """The student's own version of a file that a teacher's script names; of several, the first there is.

        Students lay out their folders as they like, so it is the one whose path is most like the script's.
        """
        for path in wanted:
            if found := self.files.get(os.path.basename(path).lower()):
                return self._nearest(path, found)
        names = " or ".join(map(os.path.basename, wanted))
        raise SourceError(self.fault or f"there is no {names} in {self.root}")

    def _nearest(self, wanted: str, found: list[str]) -> str:
        folders = _folders(wanted, self.tests)
        likeness = {
            path: (len(folders & _folders(path, self.root)), -len(_folders(path, self.root)))
            for path in found
        }
        best = [path for path in found if likeness[path] == max(likeness.values())]
        if len(best) > 1:
            raise SourceError(f"there are several {os.path.basename(wanted)} to choose from", notes=best)
        root = os.path.join(os.path.realpath(self.root), "")
        for entry in os.scandir(os.path.dirname(best[0]) or os.curdir):
            if entry.is_symlink() and entry.is_file() and not os.path.realpath(entry.path).startswith(root):
                raise SourceError(f"{entry.path} is a link to a file outside {self.root}")
        return best[0]


def _folders(path: str, root: str) -> set[str]:
    """Project 1 is `01` in one edition and `1` in the next."""
    return {name.lower().lstrip("0") for name in os.path.relpath(path, root).split(os.sep)[:-1]}


def read_submission(root: str, tests: str) -> Submission:
    """If the teacher's folder lies inside, it is left out: its stubs and solutions are not the student's."""
    teachers = os.path.join(os.path.realpath(tests), "")
    files: dict[str, list[str]] = {}
    try:
        for path in files_below(root):
            if os.path.isfile(path) and not os.path.realpath(path).startswith(teachers):
                files.setdefault(os.path.basename(path).lower(), []).append(path)
    except OSError as error:
        return Submission(root, tests, {}, as_diagnostics(error)[0].message)
    return Submission(root, tests, files)
