"""No text crashes a parser of ours, or costs time or memory out of proportion."""

import random
import time
import timeit
import tracemalloc
from contextlib import suppress

import pytest

from deep_researcher.errors import ReadError
from deep_researcher.reading.facts import facts_of
from deep_researcher.text.sentences import sentence_spans
from deep_researcher.verify.draft import draft_paragraphs
from tests.sources.readers.making import passages_of

PIECES = [
    *["It rose. ", "a", " ", "\n", "\n\n", "    ", "- ", "> ", "# ", "|a|b|\n", "|-|-|\n", ":"],
    *["[^1]", "[^1]: ", "[1]_", ".. [1] ", "~~", "%%", "<!--", "-->", "`", "```", "*", "[[", "]]"],
    *[
        "Ann: ",
        "Bo: ",
        "00:01.000 --> 00:02.000\n",
        "[00:01] ",
        "1.1 A",
        "(a) ",
        ",",
        '"',
        "{",
        "}",
    ],
    *["\\section{", "\\begin{table}", "\\end{table}", "\\begin{tabular}", "\\item ", "&", "%"],
    *["<li>", "<table><tr><td>", "<td>", "<s>", "<sup><a href=#a>1</a></sup>", "<p id=a>"],
]


@pytest.mark.parametrize("suffix", ["txt", "md", "rst", "tex", "vtt", "csv", "html", "py"])
def test_any_text_gives_lines_that_are_slices_of_their_passages(suffix):
    choose = random.Random(suffix).choices
    for _ in range(150):
        text = "".join(choose(PIECES, k=25))
        try:
            passages = passages_of(text, f"a.{suffix}")
        except ReadError as error:
            assert "damaged" not in str(error), text
            continue
        for passage in passages:
            assert all(fact.quote in passage.text for fact in facts_of(passage)), text


def read_as(name):
    def read(text):
        with suppress(ReadError):
            facts_of(passages_of(text, name)[0])

    return read


@pytest.mark.parametrize(
    ("parse", "piece"),
    [
        (read_as("a.md"), "~~a "),
        (read_as("a.md"), "<s>"),
        (read_as("a.md"), "<b line-through>"),
        (read_as("a.html"), "<table><tr><td>"),
        (draft_paragraphs, " "),
        (draft_paragraphs, "<!--"),
    ],
)
def test_time_grows_in_line_with_the_text(parse, piece):
    def cost(size):
        text = f"x {piece * (size // len(piece))}x"
        # timeit pauses the garbage collector, whose pass over the test run outlasts the parse.
        return min(timeit.repeat(lambda: parse(text), timer=time.process_time, number=1, repeat=3))

    # Linear growth gives 64 times, and quadratic 4,096: too far apart for noise to confuse.
    assert cost(64_000) < 0.2 + 300 * cost(1_000)


@pytest.mark.parametrize("parse", [sentence_spans, read_as("a.log")])
def test_text_with_no_blank_line_takes_little_memory(parse):
    log = "12:00:01 worker seven took job number 12345 from the queue\n" * 8000
    parse(log[:600])
    tracemalloc.start()
    parse(log)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * len(log)
