import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_researcher.text.markup import plain
from deep_researcher.text.sentences import sentence_spans, split_sentences
from deep_researcher.text.words import stems, word_count

PROSE = st.lists(
    st.sampled_from([*'.!?"”)[]。`*', " ", " ", "\n", "\n\n", "Dr", "A", "word", "The", "12", "é"])
).map("".join)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. A. Smith left the U.S. in 1973.", "He paid $3.5 bn.[1]", "It was No. 5."],
        ['She said "Stop."', "They did."],
        ["Use it, e.g. in loops.", "`break` ends one."],
        ["They moved to the U.S.", "The firm followed."],
        ["运河于1887年开通。", "全长84公里。"],
        ["Sie gilt z. B. ab dem 1. Januar 2024.", "Danach nicht."],
        ["A line\nthat wraps.", "Another."],
    ],
)
def test_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(PROSE | st.text())
def test_sentences_are_slices_that_lose_nothing(text):
    spans = sentence_spans(text)
    assert spans == sorted(spans)
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())
    assert not any("\n\n" in text[a:b] for a, b in spans)


@pytest.mark.parametrize(
    ("marked", "bare"),
    [
        ("- A **bold** [link](https://example.org/a_(b)).[3]", "A bold link."),
        ("Call :func:`len` on ``a[1]``.", "Call `len` on `a[1]`."),
        ("2 * 3 * 4 and `*args*`", "2 * 3 * 4 and `*args*`"),
    ],
)
def test_markup_goes_and_code_stays(marked, bare):
    assert plain(marked) == bare


@given(PROSE)
def test_plain_adds_no_word(text):
    assert "\n" not in plain(text)
    assert set(plain(text)) <= {*text, " "}


def test_words():
    assert stems("The locks opened") == stems("lock opening")
    assert word_count("运河开通 in May") == 4


def test_a_sentence_ends_where_the_space_after_it_was_lost():
    text = "It lies on the surface.This layer is soft. Use os.Path or ring.The_end."
    assert split_sentences(text) == [
        "It lies on the surface.",
        "This layer is soft.",
        "Use os.Path or ring.The_end.",
    ]
