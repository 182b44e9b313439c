"""A query's result as a sentence that says what was computed, and over which rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from deep_researcher.computing.arithmetic import written
from deep_researcher.computing.query import Outcome, Result, TableQuery
from deep_researcher.computing.table import Table
from deep_researcher.evidence import COMPUTED, Citation, Passage, Sentence
from deep_researcher.report.wording import count

MOST_LISTED = 200
_MOST_CITED = 30
_WHOLE_ROWS = 3
_LONGEST_CELL = 80


@dataclass
class Telling:
    table: Table
    query: TableQuery
    result: Result
    admit: Callable[[Passage], bool]
    """Takes a row in as evidence, unless it may not be shown."""

    def sentence(self) -> Sentence | None:
        query, result = self.query, self.result
        if not (query.measure or query.extreme) or (
            not result.matched and query.measure == "count"
        ):
            text, rows = self._list()
        elif not result.outcomes:
            return None
        else:
            text, rows = self._measured() if query.measure else self._ranked()
        passages = [self.table.rows[n] for n in rows]
        cited = [Citation(p.source, p.locator, p.text, p.id) for p in passages if self.admit(p)]
        text = "; ".join([text, *self._left_out()])
        return Sentence(f"{COMPUTED} {text}.", "written", cited, "computed") if cited else None

    def _list(self) -> tuple[str, list[int]]:
        matched, everything = self.result.matched, range(len(self.table.rows))
        if not matched:
            return f"there are no rows{self._where}, {self._among}", _ends(everything)
        listed = [n for n in matched[:MOST_LISTED] if self.admit(self.table.rows[n])]
        items = [self._label(n, whole=len(matched) <= _WHOLE_ROWS) for n in listed]
        joined = ("; " if any("," in item for item in items) else ", ").join(items)
        text = f"{self._found}: {joined}"
        if len(listed) < len(matched):
            text = (
                f"{self._found}, and this list is incomplete, with {len(listed)} of them: {joined}"
            )
        return text, listed

    def _ranked(self) -> tuple[str, list[int]]:
        query, outcomes = self.query, self.result.outcomes
        column = self.table.columns[query.column or 0]
        rows = [o.rows[0] for o in outcomes[:_MOST_CITED] if self.admit(self.table.rows[o.rows[0]])]
        word = str(query.extreme)
        if column.kind == "date":
            word = "latest" if word == "highest" else "earliest"
        items = ", ".join(f"{column.cells[n]} for {self._label(n)}" for n in rows)
        more = f" and {len(outcomes) - len(rows):,} more" if len(rows) < len(outcomes) else ""
        what = f"{word} {column.name} is"
        if query.places > 1:
            what = f"{query.places} {word} values of {column.name} are, in order,"
        return f"the {what} {items}{more}, {self._over}", rows

    def _measured(self) -> tuple[str, list[int]]:
        query, outcomes = self.query, self.result.outcomes
        name = "" if query.column is None else self.table.columns[query.column].name
        what = f"{query.measure} of {name}"
        if query.measure == "count":
            what = f"number of different values of {name}" if name else "number of rows"
        rows = sorted(n for outcome in outcomes for n in outcome.rows)
        if query.group is not None:
            group = self.table.columns[query.group]
            shown = outcomes[:MOST_LISTED]
            shown = [outcome for outcome in shown if self.admit(self.table.rows[outcome.rows[0]])]
            items = ", ".join(
                f"{self._amount(o)} for {group.cells[o.rows[0]][:_LONGEST_CELL] or 'none'}"
                for o in shown
            )
            if len(shown) < len(outcomes):
                items += f" (an incomplete list, of {len(shown)} out of {len(outcomes):,})"
            what = f"{query.extreme} {what}".lstrip()
            text = f"the {what} by {group.name} is {items}, {self._over}"
            if len(rows) > _MOST_CITED:
                return f"{text}; the first row of each is cited", [o.rows[0] for o in shown]
        elif query.measure == "count" and outcomes[0].value == len(self.result.matched):
            text = self._found
        else:
            text = f"the {what} is {self._amount(outcomes[0])}, {self._over}"
        if len(rows) > _MOST_CITED:
            return f"{text}; the first and last are cited", _ends(rows)
        return text, rows

    def _amount(self, outcome: Outcome) -> str:
        value = Fraction(f"{outcome.value:.13g}")  # Without the noise of binary fractions.
        is_count = self.query.measure == "count" or self.query.column is None
        units = [] if is_count else self.table.columns[self.query.column or 0].units
        unit, number = "".join(units), written(value)
        about = "" if Fraction(number.replace(",", "")) == value else "about "
        if unit and unit in "$€£¥₹":
            return f"{about}{unit}{number}".replace(f"{unit}-", f"-{unit}")
        return f"{about}{number}{' ' * unit.isalpha()}{unit}"

    def _label(self, row: int, *, whole: bool = False) -> str:
        """The cells that were asked for, after the one that tells this row from the others."""
        columns, query = self.table.columns, self.query
        others = [n for n in range(len(columns)) if n != query.column]
        texts = [n for n in others if columns[n].kind == "text"] or others
        unique = [n for n in others if len(columns[n].distinct) == len(self.table.rows)]
        key = next((n for n in (*unique[:1], *texts) if n in texts or n == 0), texts[0])
        asked = [n for n in query.shown if n != query.column]
        named = [n for n in asked[:1] if columns[n].kind == "text"]
        order = list(dict.fromkeys([*named, key, *asked, *(others[:8] if whole else ())]))
        cells = [(columns[n].name, columns[n].cells[row][:_LONGEST_CELL]) for n in order]
        cells = [(name, cell) for name, cell in cells if cell]
        if not cells:
            return self.table.rows[row].locator
        rest = ", ".join(f"{name}: {cell}" for name, cell in cells[1:])
        return f"{cells[0][1]} ({rest})" if rest else cells[0][1]

    @property
    def _where(self) -> str:
        columns = self.table.columns
        tests = [f"{columns[c.column].name} {c.shown}" for c in self.query.conditions if c.shown]
        return f" where {' and '.join(tests)}" if tests else ""

    @property
    def _among(self) -> str:
        return f"among the {count(len(self.table.rows), 'row')} of {self.table.name}"

    @property
    def _found(self) -> str:
        rows = count(len(self.result.matched), "row")
        if not self._where:
            return f"{self.table.name} has {rows}"
        verb = "is" if len(self.result.matched) == 1 else "are"
        return f"there {verb} {rows}{self._where}, {self._among}"

    @property
    def _over(self) -> str:
        rows = count(len(self.result.matched), "row")
        if not self._where:
            return f"over the {rows} of {self.table.name}"
        return f"over the {rows}{self._where}, {self._among}"

    def _left_out(self) -> list[str]:
        unused = {"of totals": len(self.table.totals), "with no usable value": self.result.unread}
        rows = " and ".join(f"{count(n, 'row')} {why}" for why, n in unused.items() if n)
        notes = [f"this leaves out {rows}"] if rows else []
        used = {self.query.column, *(condition.column for condition in self.query.conditions)}
        for column in (self.table.columns[n] for n in used if n is not None):
            if column.kind == "date" and column.day_first is None:
                notes.append(f"{column.name} was read with the day before the month")
        return notes


def _ends(rows: Sequence[int]) -> list[int]:
    return sorted({rows[0], rows[-1]})
