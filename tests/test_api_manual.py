"""The manual of the Python API shows what really happens."""

import doctest
from pathlib import Path

import algorithms

MANUAL = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_examples_run():
    examples = doctest.DocTestParser().get_doctest(MANUAL.replace("from fitscope.", "from "), {}, "api.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried
    assert not failed


def test_every_public_algorithm_is_named():
    assert [name for name in algorithms.__all__ if f"`{name}`" not in MANUAL] == []
