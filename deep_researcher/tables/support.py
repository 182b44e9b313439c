"""Whether quotes bear out a cell, which is a value and not a sentence."""

from collections.abc import Sequence

from deep_researcher.evidence import Citation, Verdict
from deep_researcher.tables.values import values_in
from deep_researcher.text.markup import plain
from deep_researcher.text.words import words
from deep_researcher.verify.checker import Checker


def is_literal(value: str, text: str) -> bool:
    return f" {' '.join(words(value))} " in f" {' '.join(words(text))} "


def _spelt(text: str) -> list[str]:
    return [found.text for found in (*values_in(text, "date"), *values_in(text, "duration"))]


def check_value(
    value: str, quotes: Sequence[Citation], subject: str, context: str, checker: Checker
) -> Verdict:
    """`subject` is the row's, if it has one. `context` is the quotes' title and heading."""
    for text in (plain(quote.quote) for quote in quotes):
        if is_literal(value, text) or value in _spelt(text):
            return Verdict(value, "supported", 1.0, list(quotes))
    if value in _spelt(value):
        return Verdict(value, "unsupported", 0.0, list(quotes), f"its quote does not give {value}")
    claim = value if not subject or is_literal(subject, value) else f"{subject}: {value}"
    return checker.check_quotes(f"{claim}.", quotes, context)
