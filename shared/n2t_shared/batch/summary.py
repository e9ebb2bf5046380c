"""Tells how a batch went: what went wrong, then a table."""

import os
import sys
from collections.abc import Iterator, Sequence

from n2t_shared.batch.jobs import Outcome
from n2t_shared.diagnostics import counted
from n2t_shared.display import Styled, printable, show, show_diagnostics
from n2t_shared.source import stem_of

STYLES = {"passed": "green", "ran": "", "skipped": "yellow", "failed": "bold red"}
MOST_NAMED = 8  # failed scripts, or graded files, in a submission's row


def show_details(outcome: Outcome) -> None:
    if outcome.verdict == "failed" and outcome.message:
        show([(f"{outcome.message}\n", STYLES["failed"])], sys.stderr)
    show_diagnostics(outcome.diagnostics)


def show_summary(outcomes: Sequence[Outcome]) -> None:
    """A row for each script; for a class, one for each submission, with the details left to the reports."""
    submissions = by_submission(outcomes)
    if len(submissions) > 1:
        rows = list(_submission_rows(submissions))
    else:
        for outcome in outcomes:
            if outcome.verdict == "failed":
                show([(f"{outcome.path}:\n", "bold")], sys.stderr)
            show_details(outcome)
        rows = [(each.verdict, each.path, _remark(each.reason[:160], [each])) for each in outcomes]
    width = min(70, max(len(printable(name)) for _, name, _ in rows))
    pieces: list[Styled] = []
    for verdict, name, remark in rows:
        line = f"  {name:{width}}  {remark}".rstrip().replace("\n", "\\n")
        pieces += [(f"{verdict:7}", STYLES[verdict]), (line + "\n", "")]
    verdicts = [verdict for verdict, _, _ in rows]
    totals = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in STYLES if verdict in verdicts)
    noun = "submission" if len(submissions) > 1 else "script"
    show([*pieces, (f"{counted(len(rows), noun)}: {totals}\n", "bold")], sys.stdout)


def by_submission(outcomes: Sequence[Outcome]) -> dict[str | None, list[Outcome]]:
    groups: dict[str | None, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.submission, []).append(outcome)
    return groups


def _submission_rows(submissions: dict[str | None, list[Outcome]]) -> Iterator[tuple[str, str, str]]:
    for root, outcomes in submissions.items():
        failed = [stem_of(outcome.path) for outcome in outcomes if outcome.verdict == "failed"]
        count = sum(outcome.verdict != "skipped" for outcome in outcomes)
        names = ", ".join(failed[:MOST_NAMED]) + (", ..." if len(failed) > MOST_NAMED else "")
        remark = f"{count - len(failed):{len(str(count))}} of {count}" + (
            f"  failed: {names}" if failed else ""
        )
        if count:
            yield "failed" if failed else "passed", root or "", _remark(remark, outcomes)
        else:
            yield "skipped", root or "", outcomes[0].reason


def _remark(text: str, outcomes: Sequence[Outcome]) -> str:
    return "  ".join(filter(None, [text, *what_was_graded(outcomes)]))


def what_was_graded(outcomes: Sequence[Outcome]) -> Iterator[str]:
    """The student's files and the built-ins among them. Many files in one folder are told as a pattern."""
    alike: dict[str, list[str]] = {}
    for path in dict.fromkeys(path for outcome in outcomes for path in outcome.files):
        alike.setdefault(os.path.join(os.path.dirname(path), "*" + os.path.splitext(path)[1]), []).append(
            path
        )
    files = [name for pattern, paths in alike.items() for name in (paths if len(paths) < 3 else [pattern])]
    if len(files) > MOST_NAMED:  # as where each chip has a folder of its own
        files = sorted(
            {os.path.join(os.path.commonpath(files), "**", os.path.basename(each)) for each in alike}
        )
    built_ins = sorted({name for outcome in outcomes for name in outcome.built_ins})
    for label, names in (("graded", files), ("built in", built_ins)):
        if names:
            yield f"{label}: {', '.join(names)}"
