"""How much the model reads for one cell."""

import pytest

from deep_researcher.evidence import Passage
from deep_researcher.reading.facts import facts_of
from deep_researcher.state import Column
from deep_researcher.tables.pages import Line, page_of
from tests.in_memory import context

[FACT] = facts_of(Passage("/docs/lease.md", "line 1", "The tenant pays the rent to Holm."))


@pytest.mark.parametrize(
    ("type", "sizes", "shown"),
    [
        ("name", [40, 50, 20, 20], [40, 20]),
        ("name", [90, 5], [90]),
        ("name", [5, 5, 5, 5, 5], [5, 5, 5, 5]),
        ("text", [40, 50, 20, 30], [40, 50, 20]),
    ],
)
def test_a_page_has_the_best_line_and_those_that_fit_beside_it(type, sizes, shown):
    lines = [Line(FACT, "word " * size) for size in sizes]
    page = page_of(lines, Column("Landlord", "Who is the landlord?", type), context())
    assert [len(line.shown.split()) for line in page] == shown
