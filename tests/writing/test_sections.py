import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_researcher.evidence import Passage, Sentence
from deep_researcher.journal import Journal
from deep_researcher.prompting.assistant import Assistant
from deep_researcher.prompting.templates import Templates
from deep_researcher.state import Paragraph
from deep_researcher.writing.entries import section_of
from deep_researcher.writing.facts import facts_of
from deep_researcher.writing.headings import name_sections
from deep_researcher.writing.references import leans_back
from deep_researcher.writing.wording import slip
from tests.writing.test_drafting import Scripted

TEXT = "A flood near Ostby destroyed two locks. After the flood, the canal lost its trade."


@pytest.mark.parametrize(
    ("reply", "heading"),
    [
        ('## "Trade Loss Near Ostby"', "Trade loss near Ostby"),
        ("Ostby Flood Overview", "Ostby flood"),
        ("TRADE LOSS NEAR OSTBY", "Trade loss near Ostby"),
        ("The flood of 1066", "Flood and Ostby"),
        ("The canal was never flooded.", "Flood and Ostby"),
        ("Martian sabotage", "Flood and Ostby"),
        ("Sources", "Flood and Ostby"),
        ("The canal", "Flood and Ostby"),
    ],
)
def test_a_heading_keeps_to_its_section(reply, heading):
    journal = Journal()
    assistant = Assistant(Scripted([reply], 4096), Templates(), journal)
    section = [Paragraph([Sentence(TEXT, "quote", [])])]
    assert name_sections([section], [""], "The canal", assistant, journal) == [heading]


def test_a_sentence_comes_with_what_it_points_at_or_not_at_all():
    text = (
        "This was unwise of them all. A toll was set in 1890. Trade grew in every year after. "
        "The toll ended in 1950. It had paid for the locks. See the table below for more. "
        "For boats that are too wide to pass through the upper locks, this is of no use."
    )
    chains = [[link.index for link in fact.chain] for fact in facts_of(Passage("a", "", text))]
    assert chains == [[1], [2], [1, 3], [1, 3, 4]]


@pytest.mark.parametrize(
    ("text", "leans"),
    [
        ("In the 1840s and 50s there were many costly attempts to overcome this problem.", True),
        ("Therefore, it is not possible to pass the locks.", True),
        ("The board voted on the plan for a much wider bridge this year.", False),
        ("In winter, it is not possible to pass the locks.", False),
        ("The gates of the upper lock leaked badly for years, and this problem grew.", False),
        ("The board of the canal set new tolls in order to live on these tolls.", False),
    ],
)
def test_which_sentences_need_the_one_before(text, leans):
    assert leans_back(text) is leans


@pytest.mark.parametrize(
    ("joint", "usable"), [("thus they", True), ("unless they", False), ("they never", False)]
)
def test_an_overlong_sentence_gives_its_first_clause_if_the_rest_sets_no_limit(joint, usable):
    clause = "Private canals are not run by the state"
    facts = facts_of(Passage("a", "", f"{clause}; {joint} {'set tolls and ' * 30}pay tax."))
    assert [(fact.quote, fact.text) for fact in facts] == [(clause, f"{clause}.")] * usable


def test_the_rest_of_a_sentence_is_no_fact():
    text = "A gate may be added with ALTER LOCK ... ADD GATE only if the lock is empty."
    assert all(fact.text.startswith("A gate") for fact in facts_of(Passage("a", "", text)))


def test_a_row_needs_its_column_names():
    rows = Passage("a", "", "Large 0.96 0.93 2.73\n\nSize: large; Score: 0.96", kind="row")
    assert [fact.text for fact in facts_of(rows)] == ["Size: large; Score: 0.96"]


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        ("The introduction of tolls by the board.", "no verb"),
        ("The board releases tolls.", "tense"),
        ("The board has introduced tolls.", "tense"),
        ("This dispute in the canal dispute ended.", "twice"),
        ("On Easter Monday and Easter Monday the board introduced tolls.", "twice"),
        ("The board introduced tolls, Easter Monday.", "Easter"),
        ("On Easter Monday the board introduced tolls.", ""),
    ],
)
def test_slips_of_grammar(draft, fault):
    source = "In the canal dispute the board introduced and released tolls, on Easter Monday."
    assert fault in slip(draft, source) and bool(slip(draft, source)) == bool(fault)


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        ("The company lost its trade in May.", "the company"),
        ("It caused a panic by losing trade in May.", "who"),
        ("It lost its trade in May, which caused a panic.", ""),
        ("The panic followed when it lost its trade in May.", ""),
    ],
)
def test_a_pronoun_keeps_its_meaning(draft, fault):
    reason = slip(draft, "It lost its trade in May, causing a panic.")
    assert fault in reason and bool(reason) == bool(fault)


@pytest.mark.parametrize(
    ("source", "draft", "fault"),
    [
        ("Lock keepers are not paid by the board.", "Locks are not paid by the board.", "keepers"),
        ("Lock keepers are not paid by the board.", "Keepers are not paid by the board.", ""),
        ("The Ostby Canal is closed in winter.", "Ostby is closed in winter.", ""),
        ("If so, the gate is shut at night.", "If so, the gate shuts at night.", ""),
        ("An unusual boat, or a raft, passes.", "Unusual or unusual boats pass.", "twice"),
        ("If true, the gate is shut at night.", "The gate is shut at night.", "If true"),
        ("It began decontaminating it.", "It began decontingaminating it.", "decontaminating"),
        ("It began characterising it.", "It began characterizing it.", ""),
        ("The flow is usually limited by a gate.", "A gate usually limits the flow.", ""),
        ("gate_count is raised at each opening.", "The count is raised at each opening.", "gate_"),
        ("Controls whether the gate is shut.", "Is the gate shut?", "question"),
        ("Set gate_max_age to 5 days.", "Set gate max age to 5 days.", "gate_max_age"),
        ("Then gate_max_age is read.", "Gate_max_age is read.", "gate_max_age"),
        ("The relgateage value is read.", "The relgateage value gets read.", ""),
        ("The relgatecount value is read.", "The gatecount value is read.", "relgatecount"),
        ("When the gate is shut, water fills the lock.", "Water fills the lock.", "gate"),
        ("When the gate is shut, water fills the lock.", "With the gate shut, it fills.", ""),
    ],
)
def test_a_sentence_claims_no_more_than_its_source(source, draft, fault):
    reason = slip(draft, source)
    assert fault in reason and bool(reason) == bool(fault)


def headings(reply, *paragraphs):
    journal = Journal()
    assistant = reply and Assistant(Scripted([reply], 4096), Templates(), journal)
    section = [Paragraph([Sentence(text, "quote", []) for text in texts]) for texts in paragraphs]
    return name_sections([section], [""], "Canals", assistant, journal)


NORTH = ["North Lock is a lock on the X.2 line.", "Barges wait at North Lock for an hour."]
PUMPS = ["AquaLift was a steam pump.", "The board sold AquaLift in 1901."]


def test_names_keep_the_case_that_the_section_gives_them():
    assert headings("Barges At north lock On The x.2 Line", NORTH) == [
        "Barges at North Lock on the X.2 line"
    ]


def test_an_acronym_keeps_its_case_wherever_it_stands():
    assert headings("Barges And The WHO Lock", NORTH) == ["Barges and the WHO lock"]


def test_a_heading_in_another_language_has_no_english_word():
    text = ["Вчера мельница в Туле молола зерно.", "Потом его везли в Москву по реке."]
    assert headings(None, text) == ["Туле, Москву"]


def test_a_heading_also_names_a_second_subject():
    assert headings("North Lock", NORTH, PUMPS) == ["North Lock and AquaLift"]
    assert headings("North Lock", NORTH, NORTH[::-1]) == ["North Lock"]


def test_with_no_model_a_heading_names_each_paragraphs_subject():
    assert headings(None, NORTH, PUMPS) == ["North Lock and AquaLift"]


@given(st.text("aB _`.-\\(é1", min_size=1).filter(str.strip), st.text("aB .\\é", min_size=1))
def test_any_section_gets_a_heading(text, reply):
    [heading] = headings(reply, [text])
    assert heading.strip() and "\n" not in heading


@pytest.mark.parametrize("heading", ["Gates", "Gates: gate_delay (integer)", "Gates (Name | Size)"])
def test_a_sources_heading_comes_without_its_term_or_columns(heading):
    assert section_of(Passage("a", "", "Sets the delay of a gate.", "Locks", heading)) == "Gates"
