"""Telling a text's language, and what depends on it."""

import pytest

from deep_researcher.text.language import language_of, languages_of
from deep_researcher.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "documents", "language"),
    [
        ("Wie lange ist die Kündigungsfrist?", [], "de"),
        ("How long is the notice period?", ["de"], "en"),
        ("Combien de temps dure la location de la barque ?", ["en"], "fr"),
        ("Aylık kira ne kadar?", [], "tr"),
        ("पुल की लंबाई कितनी है?", [], "hi"),
        ("PostgreSQLのVACUUMとは", [], "ja"),
        ("What does 東京 mean?", [], "en"),
        ("El Niño", [], "en"),
        ("Kündigungsfrist", [], "en"),
        ("Kündigungsfrist", ["de"], "de"),
        ("年次有給休暇", ["ja"], "ja"),
        ("1928", ["de"], "en"),
    ],
)
def test_the_documents_decide_where_a_request_is_unclear(text, documents, language):
    assert language_of(text, documents) == language


def test_a_stray_text_adds_no_language():
    english, german = "The bridge was opened in spring.", "Die Brücke wurde im Frühjahr eröffnet."
    assert languages_of([english] * 30 + [german]) == ["en"]
    assert languages_of([english] + [german] * 2) == ["de", "en"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Der Bau kostete 2,3 Mio. Mark und dauerte vier Jahre.", "Er begann am 3. Oktober 1924."],
        ["Sie baute u. a. Brücken, z. B. Talbrücken.", "Die meisten stehen noch heute."],
        ["यह पुल 1928 में बना था।", "पुल की लंबाई 410 मीटर है।"],
    ],
)
def test_sentences_end_where_their_language_ends_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences
