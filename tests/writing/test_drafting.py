"""What becomes of a model's draft, with the real checker."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_researcher.evidence import Passage
from deep_researcher.journal import Journal
from deep_researcher.models.encoders import Encoders
from deep_researcher.prompting.assistant import Assistant, estimate_tokens
from deep_researcher.prompting.templates import Templates
from deep_researcher.protocols import ChatReply
from deep_researcher.settings import Settings
from deep_researcher.text.sentences import is_finished
from deep_researcher.verify.checker import Checker
from deep_researcher.writing.cleaning import drafted_sentences
from deep_researcher.writing.drafting import Drafter, writes_paragraphs
from deep_researcher.writing.entries import with_term_named
from deep_researcher.writing.facts import facts_of
from deep_researcher.writing.flow import mend
from deep_researcher.writing.repetition import Said
from deep_researcher.writing.selection import Brief

OPENED = "The canal was opened to traffic in May 1887 by Queen Adela."
SUED = "Tomas Brandt sued the Dremm Harbour Company in 1890."
WON = "He did not win the case before the high court."
GOOD = "Queen Adela opened the canal to traffic in May 1887."
PASSAGE = Passage("canal.md", "line 1", f"{OPENED} {SUED} {WON}", "The canal")


class Scripted:
    name, slots = "scripted", 1

    def __init__(self, replies, context_tokens):
        self.replies, self.context_tokens, self.requests = list(replies), context_tokens, []

    def complete(self, request):
        self.requests.append(request)
        return ChatReply(self.replies[min(len(self.requests), len(self.replies)) - 1])


@pytest.fixture(scope="module")
def checker():
    return Checker(Encoders(Settings()).entailer)


@pytest.fixture
def write(checker):
    def write(*replies, passage=PASSAGE, context=4096, whole=True):
        write.model, write.journal = Scripted(replies, context), Journal()
        drafter = Drafter(
            Assistant(write.model, Templates(), write.journal), checker, write.journal
        )
        drafter.whole_paragraphs = whole
        facts = list(facts_of(passage))
        sentences = mend(drafter.write([Brief(facts)])[0], facts, Said(), write.journal)
        write.tally = drafter.tally
        return [(sentence.kind, sentence.text) for sentence in sentences]

    return write


def test_a_paraphrase_is_prose_and_a_copy_is_a_quotation(write):
    assert write(f"{GOOD} {SUED}") == [("written", GOOD), ("quote", SUED)]


@pytest.mark.parametrize(
    ("wrong", "source"),
    [
        ("Tomas Brandt sued the Dremm Harbour Company in 1891.", [SUED]),
        ("The Dremm Harbour Company sued Tomas Brandt in 1890.", [SUED]),
        ("He did win the case before the high court.", [SUED, WON]),
        ("Martians painted every gate purple.", []),
    ],
)
def test_a_false_sentence_gives_way_to_its_source(write, wrong, source):
    assert write(f"{GOOD} {wrong}", wrong) == [("written", GOOD), *(("quote", s) for s in source)]
    assert (write.tally.drafted, write.tally.failed, write.tally.repaired) == (2, 1, 0)


def test_a_small_model_gets_one_sentence_at_a_time_and_no_fact_is_lost(write):
    written = write(GOOD, "Martians came.", WON.replace("not ", ""), whole=False)
    assert written == [("written", GOOD), ("quote", SUED), ("quote", WON)]
    assert [r.messages[-1].content for r in write.model.requests] == [OPENED, SUED, WON, WON]


@pytest.mark.parametrize(
    ("model", "drafting", "whole"),
    [
        ("ollama:qwen3:4b", "auto", True),
        ("hf:a/Qwen3-30B-A3B-GGUF", "auto", True),
        ("hf:a/SmolLM2-1.7B-Instruct", "auto", False),
        ("8b/tiny-4bit.gguf", "auto", False),
        ("openai:unknown", "paragraph", True),
    ],
)
def test_larger_models_write_whole_paragraphs(model, drafting, whole):
    assert writes_paragraphs(Settings(model=model, drafting=drafting)) is whole


def test_a_failed_sentence_gets_one_repair(write):
    assert write(GOOD.replace("1887", "1878"), GOOD) == [("written", GOOD)]
    assert (len(write.model.requests), write.tally.repaired) == (2, 1)


@pytest.mark.parametrize(
    "reply",
    [
        f"# Canal\n\nHere is the text:\n{GOOD[:-1]} [7].\n\nReferences\n1. Smith wrote a book.",
        f"{GOOD[:-1]} (https://example.org/canal).",
        f"{GOOD} " * 30 + "Queen Adela opened",
        f"- {GOOD}\n- Tomas Brandt sued the",
    ],
)
def test_only_whole_sentences_are_taken_and_each_once(write, reply):
    assert write(reply) == [("written", GOOD)]


def test_an_empty_reply_is_reported_and_the_source_is_quoted(write):
    assert write("") == [("quote", OPENED), ("quote", SUED), ("quote", WON)]
    assert "no whole sentence" in write.journal.warnings[0]


def test_the_opening_fact_is_never_lost(write):
    assert write(SUED) == [("quote", OPENED), ("quote", SUED)]


def test_a_prompt_is_fitted_to_the_context(write):
    text = "".join(
        f"运河第{n}号船闸建于十九世纪末期并且至今仍然在正常使用之中。" for n in range(30)
    )
    write("", passage=Passage("a.md", "line 1", text), context=1024)
    [request] = write.model.requests
    size = sum(estimate_tokens(message.content) for message in request.messages)
    assert 200 < size <= 1024 - request.max_tokens


@given(st.lists(st.sampled_from([GOOD, "# H", "\n", "\n\n", "[7]", " ", "- ", "word", "."])))
def test_cleaning_leaves_no_marker_or_fragment(pieces):
    for sentence in drafted_sentences("".join(pieces), ""):
        assert is_finished(sentence)
        assert " [7]" not in sentence


def test_a_manuals_entry_gets_its_term_as_its_subject(write, checker):
    text = "Specifies the time for which a gate stays open. The default is 5 minutes."
    entry = Passage("manual.html", "", text, "Locks", "Gates: gate_delay (integer)")
    first, second = write("By default it is 5 minutes.", passage=entry, whole=False)
    assert first == ("written", "gate_delay specifies the time for which a gate stays open.")
    assert "5 minutes" in second[1] and facts_of(entry)[1].antecedent == facts_of(entry)[0]
    assert checker.check(first[1], [entry]).verdict == "supported"


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Gates: opening hours", "Specifies the time for which a gate stays open."),
        ("notes", "Thanks a lot to the keepers of the gate."),
        ("gate_delay", "Sometimes the gate stays open for longer."),
        ("gate_delay", "Gates or locks stay open for longer."),
    ],
)
def test_other_openings_are_left_as_they_are(heading, text):
    assert not facts_of(Passage("manual.html", "", text, "Locks", heading))[0].definition


def test_an_entry_with_no_usable_opening_keeps_its_other_sentences():
    entry = Passage(
        "a.html", "", "Sets the delay. A gate stays open for 5 minutes.", "", "gate_delay"
    )
    assert [fact.index for fact in facts_of(entry)] == [1]


@pytest.mark.parametrize(("whole", "kind"), [(False, "quote"), (True, "written")])
def test_a_narrow_pass_is_not_enough_for_one_sentence(write, checker, monkeypatch, whole, kind):
    real = checker.check_quotes
    monkeypatch.setattr(checker, "check_quotes", lambda *a: replace(real(*a), score=0.9))
    passage = Passage("canal.md", "line 1", OPENED, "The canal")
    assert [kind for kind, _ in write(GOOD, passage=passage, whole=whole)] == [kind]


def test_a_markdown_row_gets_its_column_names_and_no_model(write, checker):
    row = Passage("a.md", "", "| Ostby | 4 metres |", "Canal", "Locks (Lock | Depth)", kind="row")
    [(kind, text)] = write("Ostby is 4 metres long.", passage=row, whole=False)
    assert (kind, text, write.model.requests) == ("written", "Lock: Ostby; Depth: 4 metres.", [])
    assert checker.check(text, [row]).verdict == "supported"


def test_a_row_that_fails_the_check_is_quoted(write, checker, monkeypatch):
    real = checker.check_quotes
    monkeypatch.setattr(
        checker, "check_quotes", lambda *a: replace(real(*a), verdict="unsupported")
    )
    row = Passage("a.md", "", "| Ostby | 4 metres |", "Canal", "Locks (Lock | Depth)", kind="row")
    assert [kind for kind, _ in write("", passage=row, whole=False)] == ["quote"]


def test_a_lost_limiter_comes_back_with_no_second_call(write):
    passage = Passage("a.md", "", "The locks are usually shut during the months of winter.")
    written = write("The locks are shut in winter.", passage=passage, whole=False)
    assert written == [("written", "The locks are usually shut in winter.")]
    assert len(write.model.requests) == 1


def test_words_that_are_joined_anew_give_way_to_the_source(write):
    source = "The promise of a new railway line was enough to end the strike in May."
    passage = Passage("a.md", "", source)
    written = write("A new railway line ended the strike in May.", passage=passage, whole=False)
    assert written == [("quote", source)]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("In a flood, this setting is ignored.", "In a flood, gate_delay is ignored."),
        ("This parameter can only be set at dawn.", "gate_delay can only be set at dawn."),
        (
            "When set, the gate waits for boats.",
            "When gate_delay is set, the gate waits for boats.",
        ),
    ],
)
def test_an_entry_names_its_term_in_place_of_this_setting(write, text, named):
    text = f"Sets the time that a lock takes to open. {text}"
    entry = Passage("manual.html", "", text, "Locks", "Gates: gate_delay (integer)")
    assert write("", passage=entry, whole=False)[1:] == [("written", named)]


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("open_gate (name, delay)", "This parameter defaults to a minute."),
        ("gate_delay (integer)", "When on Windows, the gate is slow."),
        ("gate_delay (integer)", "This option list is long."),
    ],
)
def test_no_term_is_named_where_another_thing_may_be_meant(heading, text):
    assert with_term_named(text, Passage("manual.html", "", text, "Locks", heading)) == ""
