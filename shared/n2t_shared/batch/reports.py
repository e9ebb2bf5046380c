"""A batch's results for other programs: JUnit XML and JSON."""

import json
from collections.abc import Sequence
from io import BytesIO

from n2t_shared.batch.jobs import Outcome
from n2t_shared.batch.summary import by_submission, what_was_graded
from n2t_shared.building import Kind, Outputs
from n2t_shared.display import plain_text, printable

FORMAT_VERSION = 1
JUNIT_REPORT = Kind("a JUnit report", None, rb"(<\?xml[^>]*>)?\s*<testsuite")
JSON_REPORT = Kind("a report of these tools", None, rb'\{\s*"version":\s*\d+,\s*"tool":')


def write_reports(
    outcomes: Sequence[Outcome], tool: str, junit_path: str | None, json_path: str | None
) -> None:
    outputs = Outputs()
    for path, kind, render in ((junit_path, JUNIT_REPORT, _junit), (json_path, JSON_REPORT, _json)):
        if path:
            outputs.add(path, kind, render(outcomes, tool))
    outputs.write()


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
            if graded := "\n".join(what_was_graded([outcome])):
                case.system_out = printable(graded)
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
            "files": outcome.files,
            "built_ins": outcome.built_ins,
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
