import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from deep_researcher.report.escape import escape, fenced
from deep_researcher.report.files import default_name

HOSTILE = [
    "<script>alert(1)</script>",
    "{{ 7*7 }}",
    "[x](javascript:alert(1))",
    "![x](http://example.org/a.png)",
    "a | b",
    "[^1]",
    "# Heading",
    "1. Item",
    "<http://example.org>",
    "`<img src=x>`",
    "&lt;b&gt;",
    "_a_ *b* ~~c~~",
]
PIECES = st.lists(st.sampled_from([*HOSTILE, *"`\\ \n-><_*", "www.example.org", "word"]))


def rendered(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_reads_as_itself(text):
    assert html.unescape(re.sub("</?(p|code)>", "", rendered(escape(text)))).strip() == text


@given(PIECES.map("".join))
def test_no_text_becomes_markup(text):
    assert set(re.findall(r"<(\w+)", rendered(escape(text)))) <= {"p", "code"}


@given(PIECES.map("".join))
def test_a_listing_cannot_close_its_fence(text):
    assert re.findall(r"<(\w+)", rendered(fenced(f"{text}\n```\n<b>"))) == ["pre", "code"]


def test_terminal_controls_are_dropped():
    assert escape("a\x1b[31m\u202eb") == "a\\[31mb"


@given(st.text() | st.sampled_from(["What is a/b?", "β", "x" * 2000, "../..", "CON"]))
def test_file_names_are_short_and_safe(topic):
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,48}-0123abcd\.md", default_name(topic, "0123abcd-1"))
