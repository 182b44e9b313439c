"""What a report has said already."""

from collections.abc import Iterable

from deep_researcher.text.words import stems

_MOSTLY = 0.7


class Said:
    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._bags = [stems(text) for text in texts]

    def add(self, text: str) -> None:
        self._bags.append(stems(text))

    def __contains__(self, text: str) -> bool:
        """Whether most of the text is in an earlier one, or nearly all of an earlier one in it."""
        bag = stems(text)
        figures = {word for word in bag if word.isdigit()}
        for old in self._bags:
            shared = len(bag & old)
            # Two rows of a table differ in little but their figures.
            if figures <= old and shared >= _MOSTLY * len(bag):
                return True
            if len(old) >= 4 and shared >= 0.85 * len(old):
                return True
        return False
