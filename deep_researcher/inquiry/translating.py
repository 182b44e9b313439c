"""The model's translations, of a query for the search and of text for the report."""

from collections.abc import Sequence
from contextlib import suppress

from deep_researcher.errors import OutOfTime
from deep_researcher.language_codes import NAMES
from deep_researcher.prompting.assistant import Prompt, estimate_tokens
from deep_researcher.text.language import language_of
from deep_researcher.text.markup import plain
from deep_researcher.workbench import Workbench

_MOST_LANGUAGES = 2


def translated(texts: Sequence[str], language: str, bench: Workbench) -> list[str]:
    """Unchecked. Empty where there is no model, no time or no reply in that language."""
    replies: list[str] = []
    if bench.assistant:
        prompts = [
            Prompt(
                "translate", {"text": text, "language": NAMES[language]}, _room(text), stop=["\n"]
            )
            for text in texts
        ]
        with suppress(OutOfTime):
            for reply in bench.assistant.write(prompts):
                text = "" if reply.cut_off else plain(reply.text).strip()
                replies.append(text if language_of(text, [language]) == language else "")
    return [*replies, *[""] * (len(texts) - len(replies))]


def in_other_languages(query: str, languages: Sequence[str], bench: Workbench) -> list[str]:
    """The query in those of the documents' languages that it is not in, for a keyword search."""
    own = language_of(query, [bench.request_language, *languages])
    others = [code for code in languages if code != own][:_MOST_LANGUAGES]
    if others and not bench.assistant:
        bench.journal.warn(
            f"Some documents are in {NAMES[others[0]]} and the request is not. With no chat model "
            f"to translate it, a large folder may hide its answer; ask in {NAMES[others[0]]} too."
        )
    return [text for code in others for text in translated([query], code, bench) if text]


def _room(text: str) -> int:
    """Tokens. A small vocabulary spends several on each word of another script."""
    return 30 + 4 * estimate_tokens(text)
