"""One of a teacher's scripts on one student's folder."""

from collections.abc import Collection
from contextlib import ExitStack

from n2t_shared.batch.submission import Submission


class Grading(ExitStack):
    """Keeps account of what is graded, and removes what was built for it when it is closed."""

    def __init__(self, submission: Submission) -> None:
        super().__init__()
        self.submission = submission
        self.files: list[str] = []  # the student's
        self.built_ins: list[str] = []  # ours, where the project asks for the student's own

    def take(self, *wanted: str, copies_in: Collection[str] = ()) -> str:
        """Find the student's version of a teacher's file, and count it as graded."""
        self.files.append(self.submission.find(*wanted, copies_in=copies_in))
        return self.files[-1]
