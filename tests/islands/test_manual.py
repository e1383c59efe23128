import doctest
from pathlib import Path


def test_the_examples_in_the_manual_run():
    failed, attempted = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "islands.md"), module_relative=False)
    assert attempted
    assert not failed
