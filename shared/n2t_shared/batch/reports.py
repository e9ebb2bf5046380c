"""A batch's results for other programs: JUnit XML and JSON."""

import json
from collections.abc import Sequence
from io import BytesIO

from n2t_shared.batch.jobs import Outcome
from n2t_shared.batch.summary import by_submission
from n2t_shared.building import building
from n2t_shared.display import plain_text, printable
from n2t_shared.files import write_whole

FORMAT_VERSION = 1


def write_reports(
    outcomes: Sequence[Outcome], tool: str, junit_path: str | None, json_path: str | None
) -> None:
    for path, render in ((junit_path, _junit), (json_path, _json)):
        if path:
            with building(path, []):
                write_whole(path, render(outcomes, tool))


def _junit(outcomes: Sequence[Outcome], tool: str) -> bytes:
    from junitparser import Failure, JUnitXml, Skipped, TestCase, TestSuite

    report = JUnitXml(tool)
    for submission, own in by_submission(outcomes).items():
        suite = TestSuite(printable(submission or tool))
        cases = [TestCase(printable(outcome.path), suite.name, round(outcome.seconds, 3)) for outcome in own]
        for case, outcome in zip(cases, own, strict=True):
            if outcome.verdict in ("failed", "skipped"):
                result = (Failure if outcome.verdict == "failed" else Skipped)(printable(outcome.reason))
                result.text = plain_text(outcome.diagnostics)
                case.result = [result]
        suite.add_testcases(cases)
        report.append(suite)
    report.update_statistics()
    data = BytesIO()
    report.write(data)
    return data.getvalue()


def _json(outcomes: Sequence[Outcome], tool: str) -> bytes:
    results = [
        {
            "submission": outcome.submission,
            "script": outcome.path,
            "verdict": outcome.verdict,
            "reason": outcome.reason,
            "details": plain_text(outcome.diagnostics),
            "seconds": round(outcome.seconds, 3),
        }
        for outcome in outcomes
    ]
    return (
        json.dumps({"version": FORMAT_VERSION, "tool": tool, "results": results}, indent=1).encode() + b"\n"
    )
