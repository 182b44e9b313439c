"""Headings, repeats and groups."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_researcher.evidence import Passage
from deep_researcher.text.words import word_count
from deep_researcher.writing.duplicates import DuplicateFilter
from deep_researcher.writing.grouping import cluster
from deep_researcher.writing.headings import name_sections
from tests.fake_encoders import WordEmbedder
from tests.fake_model import FakeModel
from tests.in_memory import context

TEXT = "A flood near Ostby destroyed two locks. After the flood, the canal lost its trade."
ORIGIN = Passage("canal.md", "line 1", TEXT, "The canal", "Floods")


def headings(reply, *texts):
    ctx = context(model=FakeModel(heading=reply))
    return name_sections([[text] for text in texts], [[ORIGIN]] * len(texts), ["The canal"], ctx)


def test_a_heading_loses_its_markup():
    assert headings('## "Trade lost near Ostby"', TEXT) == ["Trade lost near Ostby"]


@pytest.mark.parametrize("reply", ["The flood of 1066", "Martian sabotage", "Sources", "The canal"])
def test_a_heading_that_strays_or_is_taken_gives_way_to_the_sources_own(reply):
    assert headings(reply, TEXT) == ["Floods"]


@given(st.text("aB _`.-\\(é1", min_size=1).filter(str.strip), st.text("aB .\\é", min_size=1))
def test_every_section_gets_a_heading_of_its_own(text, reply):
    found = headings(reply, text, text, text)
    assert len(set(found)) == 3 and all(each.strip() and "\n" not in each for each in found)


SAID = "Exports from Norway to the northern ports rose by 12 percent in March 1974."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Exports", "Imports"),
        ("Norway", "Sweden"),
        ("12", "21"),
        ("12", "twenty"),
        ("1974", "1975"),
        ("March", "April"),
        ("March", "May"),
        ("rose", "did not rise"),
        ("rose", "never rose"),
    ],
)
def test_another_subject_figure_date_or_a_not_is_no_repeat(old, new):
    assert SAID.replace(old, new) not in DuplicateFilter([SAID])
    assert SAID not in DuplicateFilter([SAID.replace(old, new)])


@pytest.mark.parametrize(
    "text", [SAID, "Exports from Norway rose by 12 percent.", SAID.replace("rose", "grew")]
)
def test_the_same_in_other_or_fewer_words_is_a_repeat(text):
    assert text in DuplicateFilter([SAID])


TEXTS = st.lists(st.sampled_from("mill tide lock barge . é".split()), max_size=40).map(" ".join)


@given(st.lists(st.tuples(TEXTS, st.sampled_from("ab")), max_size=20), st.integers(1, 200))
def test_groups_hold_each_text_once_and_in_order(items, size):
    texts = [text for text, _ in items]
    origins = [replace(ORIGIN, source=source, position=n) for n, (_, source) in enumerate(items)]
    groups = cluster(texts, origins, size, WordEmbedder())
    assert sorted(index for group in groups for index in group) == list(range(len(texts)))
    assert groups == sorted(map(sorted, groups))
    sizes = [sum(word_count(texts[index]) for index in group) for group in groups]
    assert len(groups) < 2 or min(sizes) >= size / 4


def test_what_is_on_one_subject_is_grouped():
    texts = ["tide mill wheel", "honey bee hive", "tide mill sluice", "honey bee comb"]
    origins = [replace(ORIGIN, source=text) for text in texts]
    assert cluster(texts, origins, 6, WordEmbedder()) == [[0, 2], [1, 3]]


def test_sections_are_not_joined_across_an_authors_headings():
    texts = ["tide mill wheel", "tide mill sluice", "tide mill pond", "tide mill dam"]
    origins = [replace(ORIGIN, heading=name) for name in ("Gear", "Gear", "Water", "Walls")]
    assert cluster(texts, origins, 10, WordEmbedder()) == [[0, 1], [2, 3]]
    assert cluster(texts, origins, 10, WordEmbedder(), by_heading=True) == [[0, 1], [2], [3]]


def test_a_heading_in_words_of_its_own_beats_a_list_of_key_words():
    ctx = context(model=FakeModel(heading="Berg's later life and legacy"))
    origin = replace(ORIGIN, heading="", title="")
    texts = [["Berg retired to Ostby, where a street bears his name."]]
    assert name_sections(texts, [[origin]], ["Mills"], ctx) == ["Berg's later life and legacy"]


def test_a_heading_made_of_the_titles_words_gives_way_to_the_sources_own():
    ctx = context(model=FakeModel(heading="Canal trade"))
    title = "How did the canal lose its trade?"
    assert name_sections([[TEXT]], [[ORIGIN]], [title], ctx) == ["Floods"]
