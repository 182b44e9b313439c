"""A reworded sentence held against its source, word by word. No model takes part."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_researcher.writing.alignment import Alignment
from deep_researcher.writing.limiters import changed_limiter, restored
from deep_researcher.writing.structure import misjoined

WORDS = "the of mill Berg built usually about 40 1890 1901 that some , . respectively é".split()
SENTENCES = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@given(SENTENCES, SENTENCES)
def test_no_word_is_paired_twice_or_with_another(draft, source):
    pair = Alignment(draft, source)
    assert pair.copy == {j: i for i, j in pair.origin.items()}
    assert len(pair.copy) == len(pair.origin)
    assert all(pair.own[i].text == pair.theirs[j].text for i, j in pair.origin.items())
    assert isinstance(misjoined(pair) + changed_limiter(pair), str)


@given(SENTENCES)
def test_a_copy_breaks_no_rule(source):
    pair = Alignment(source, source)
    assert (misjoined(pair), changed_limiter(pair), restored(source, source)) == ("", "", source)


@pytest.mark.parametrize(
    ("source", "draft", "mended"),
    [
        ("Some millers sold flour.", "Millers sold flour.", "Some millers sold flour."),
        ("Some Danish mills shut.", "Danish mills closed.", "Some Danish mills closed."),
        ("It cost about $40 in all.", "It cost $40.", "It cost about $40."),
        (
            "Mills often burn about 40 tonnes.",
            "Mills burn 40 tonnes.",
            "Mills often burn about 40 tonnes.",
        ),
        (
            "Berg and Lind had mills in Oslo and Bergen, respectively.",
            "Berg and Lind owned mills in Oslo and Bergen.",
            "Berg and Lind owned mills in Oslo and Bergen, respectively.",
        ),
        ("In Norway, by law, mills pay tax.", "Mills pay tax.", "In Norway, mills pay tax."),
        ("In Norway, mills pay tax.", "Norwegian mills pay tax.", "Norwegian mills pay tax."),
        ("Fire burned part of Ostby.", "Fire burned Ostby.", "Fire burned part of Ostby."),
        ("Mills usually burn coal.", "Mills tend to burn coal.", "Mills tend to burn coal."),
        ("It burns coal, often wet coal.", "It uses fuel.", "It uses fuel."),
    ],
)
def test_a_limiter_is_put_back_before_its_word(source, draft, mended):
    assert restored(draft, source) == mended
    assert not changed_limiter(Alignment(mended, source))


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("In March, talks began, and the war ended in June.", "The war ended in June."),
        ("In Norway, Sweden and Denmark, the tax is 5%.", "The tax is 5% in Sweden and Denmark."),
        ("Ostby became part of Norway.", "Ostby joined Norway."),
        ("Many millers who are older need help.", "Older millers need help."),
        ("It is a generally known fact.", "It is a well-known fact."),
        ("The book is about 1914.", "The book covers 1914."),
        (
            "Berg and Lind ran mills in Oslo and Bergen, respectively.",
            "Lind and Berg ran mills in Oslo and Bergen.",
        ),
    ],
)
def test_nothing_is_put_into_a_place_that_has_changed(source, draft):
    assert restored(draft, source) == draft


@pytest.mark.parametrize(
    ("source", "draft", "fault"),
    [
        ("Prices fell by about 5% in May.", "May saw a 5% fall in prices.", 'drops "about"'),
        ("The mills that shut were old.", "The mills that shut were mostly old.", 'adds "mostly"'),
    ],
)
def test_a_limiter_that_cannot_be_put_right_fails_the_sentence(source, draft, fault):
    assert restored(draft, source) == draft
    assert fault in changed_limiter(Alignment(draft, source))


@pytest.mark.parametrize(
    ("source", "false", "true", "fault"),
    [
        (
            "The threat of a strike closed the mill.",
            "A strike closed the mill.",
            "A strike threat closed the mill.",
            "subject",
        ),
        (
            "The old grain stored in the mill will not feed the town.",
            "The mill will not feed the town.",
            "The old grain in the mill will not feed the town.",
            "subject",
        ),
        (
            "Support for small farms can be stopped.",
            "Support can be stopped.",
            "Small farm support can be stopped.",
            "follows",
        ),
        (
            "It does not need oil to prevent rust.",
            "Oil does not prevent rust.",
            "It does not require oil to prevent rust.",
            "denies",
        ),
        ("These mills have two wheels.", "Mills have two wheels.", "They have two wheels.", "all"),
        ("The mill has two wheels.", "Mills have two wheels.", "It has two wheels.", "all"),
        (
            "It was the first mill to use steam.",
            "The first mill used steam.",
            "It was the first mill that used steam.",
            "subject",
        ),
        (
            "With a new wheel, the mill still grinds slowly.",
            "The new wheel still grinds slowly.",
            "The mill still grinds slowly with a new wheel.",
            "subject",
        ),
        (
            "Mills that grind dark rye pay no tax.",
            "Mills pay no tax.",
            "Mills grinding rye pay no tax.",
            "follows",
        ),
        (
            "In Spain, millers argue that rye is banned.",
            "Millers argue that rye is banned in Spain.",
            "In Spain, millers argue that rye is forbidden.",
            "what was said",
        ),
        (
            "Berg built a wheel after Lind saw one.",
            "Berg built a wheel after seeing one.",
            "Berg made a wheel after Lind saw one.",
            "who",
        ),
        (
            "Around 1800 Berg and, separately, Lind in 1801 built large steam mills there.",
            "Around 1800, Berg and Lind built large steam mills in 1801.",
            "Berg around 1800 and Lind in 1801 built steam mills.",
            "1801",
        ),
        (
            "Water flowed to the sea across the plain.",
            "Water flowed to the sea from the plain.",
            "Water flowed over the plain to the sea.",
            "across",
        ),
        (
            "Dams hold back the spring floods of the river, so that boats can pass the old town, "
            "while tolls on heavy barges pay for repairs.",
            "Tolls pay for boats, so barges can pass, while dams hold floods.",
            "Dams hold back spring floods so that boats can pass, while tolls pay for repairs.",
            "too much",
        ),
    ],
)
def test_the_same_words_can_say_something_else(source, false, true, fault):
    assert fault in misjoined(Alignment(false, source))
    assert not misjoined(Alignment(true, source))
