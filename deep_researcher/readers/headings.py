"""The path of headings above a place in a document."""

_LONGEST = 240


class Headings:
    def __init__(self) -> None:
        self.path = ""
        """Outermost first, with ": " between the levels."""
        self._open: list[tuple[float, str]] = []

    def enter(self, level: float, name: str) -> None:
        """A heading ends the sections of its own level and of all greater ones."""
        self._open = [*(above for above in self._open if above[0] < level), (level, name)]
        names = list(dict.fromkeys(name.rstrip(": ") for _, name in self._open if name))
        while len(names) > 2 and sum(map(len, names)) > _LONGEST:
            del names[1]
        self.path = ": ".join(names)


def under(heading: str, name: str) -> str:
    return f"{heading}: {name}" if heading and name else heading or name
