"""What holds for every command."""

import pytest
from click.testing import CliRunner

from grader.cli.main import main


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("import pytest work --solution a.py --starter b.py --starter c.py", "--starter"),
        ("grade lda class --out first -j 1 --out=second", "--out"),
        ("grade lda class -j1 --jobs 2", "--jobs"),
    ],
)
def test_an_option_that_takes_one_value_cannot_be_given_twice(line, option):
    done = CliRunner().invoke(main, line.split())
    assert done.exit_code == 2
    assert f"{option} is given 2 times" in done.output


def test_flags_and_options_that_take_several_values_can_be_repeated():
    line = "import pytest work --public --public --support a --support b --help"
    assert CliRunner().invoke(main, line.split()).exit_code == 0
