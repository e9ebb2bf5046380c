import pytest

from support.tools import run, write_files


def test_white_space_does_not_count(tmp_path):
    write_files(tmp_path, {"a": "<a> x </a>\r\n  <b>\r\n", "b": "<a>x</a>\n\t<b>"})
    assert run("TextComparer", "a", "b", cwd=tmp_path).stdout == "Comparison ended successfully\n"


@pytest.mark.parametrize(
    ("second", "headline", "place"),
    [
        ("one\ntw0\n", "Comparison failure in line 2:", "a:2:4"),
        ("one\n", "Second file is shorter (only 1 lines)", "a:2:2"),
        ("one\ntwo\nthree", "First file is shorter (only 2 lines)", "b:3:1"),
    ],
)
def test_the_first_difference_is_placed(second, headline, place, tmp_path):
    write_files(tmp_path, {"a": "one\n two\n", "b": second})
    result = run("TextComparer", "a", "b", cwd=tmp_path, status=1)
    assert result.stdout == headline + "\n" and result.stderr.startswith(place)
