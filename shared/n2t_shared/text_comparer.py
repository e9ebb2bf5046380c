"""TextComparer: compares two text files, ignoring white space."""

from itertools import zip_longest

from n2t_shared.command_line import FAILED, Namespace, new_parser, run_command
from n2t_shared.diagnostics import Report
from n2t_shared.files import require_file
from n2t_shared.source import Source, Span, read_source


def main() -> int:
    parser = new_parser("TextComparer", "Compare two text files line by line, ignoring white space.")
    parser.add_argument("first", metavar="A")
    parser.add_argument("second", metavar="B")
    return run_command(parser, _compare)


def _compare(arguments: Namespace, report: Report) -> int:
    first, second = (read_source(require_file(path)) for path in (arguments.first, arguments.second))
    for line, (left, right) in enumerate(zip_longest(_squeezed(first), _squeezed(second)), 1):
        if left == right:
            continue
        if left is None or right is None:
            which, shorter, longer = ("First", first, second) if left is None else ("Second", second, first)
            print(f"{which} file is shorter (only {line - 1} lines)")
            report.error(f"{shorter.path} ends before this line", longer.line_span(line))
        else:
            print(f"Comparison failure in line {line}:")
            alike = next(index for index, (a, b) in enumerate(zip_longest(left, right)) if a != b)
            other = f"{second.path}:{line} has: {second.line_text(line).strip()[:200]}"
            report.error("the files differ here", _character(first, line, alike), notes=[other])
        return FAILED
    print("Comparison ended successfully")
    return 0


def _squeezed(source: Source) -> list[str]:
    text = source.text.rstrip()
    return ["".join(line.split()) for line in text.split("\n")] if text else []


def _character(source: Source, line: int, index: int) -> Span:
    """The place of a line's index-th character that is not white space."""
    text = source.line_text(line)
    columns = [column for column, character in enumerate(text) if not character.isspace()]
    start = source.line_starts[line - 1] + [*columns, len(text)][index]
    return Span(source, start, start + 1)
