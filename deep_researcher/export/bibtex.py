"""The cited sources as a bibliography, for BibTeX, biblatex and reference managers."""

import hashlib
import re
import unicodedata
from pathlib import PurePath
from urllib.parse import quote

from deep_researcher.evidence import REPORT_MARK
from deep_researcher.export.formats import MAKER
from deep_researcher.report.view import Note, Source, View
from deep_researcher.text.words import one_line

# BibTeX counts a brace even after a backslash, so braces are spelt out.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_WEB = re.compile(r"https?://(?:www\.)?", re.I)


def render(view: View) -> bytes:
    entries = [_entry(source, view.notes_of(source)) for source in view.sources]
    return "\n".join([_header(view.run_id), *entries]).encode()


def is_export_of(data: bytes, run_id: str) -> bool:
    return data.startswith(_header(run_id).encode())


def _header(run_id: str) -> str:
    return f"@comment{{Sources of {MAKER} run {run_id}\n{REPORT_MARK}\n}}\n"


def _entry(source: Source, notes: list[Note]) -> str:
    """Authors and years are left out, as the run does not know them."""
    title = _escape(source.title or source.label)
    on_web = _WEB.match(source.address)
    places = "; ".join(dict.fromkeys(note.place for note in notes if note.place))
    remarks = [source.fetched and f"Fetched {source.fetched}", places and f"Cited: {places}"]
    fields = {
        "title": f"{{{title}}}",  # The second braces keep its capitals.
        "key": title,  # What styles sort by when there is no author.
        "howpublished": _escape(source.address),
        "url": quote(source.address, safe="%/:?#[]@!$&'()*+,;=") if on_web else "",
        "urldate": _escape(source.fetched),
        "note": _escape(". ".join(filter(None, remarks))),
        "annote": _escape(" ".join(f"“{note.quote}” ({note.place})" for note in notes)),
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@misc{{{_key(source.original)},\n{''.join(lines)}}}\n"


def _key(source: str) -> str:
    """From the address alone, so that a source keeps its key in every run."""
    web = _WEB.match(source)
    name = source[web.end() :].split("/")[0] if web else PurePath(source).stem
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    slug = re.sub(r"[^a-z0-9]+", "-", letters.lower())[:24].strip("-")
    digest = hashlib.sha256(source.encode(errors="backslashreplace")).hexdigest()
    return f"{slug or 'source'}-{digest[:8]}"


def _escape(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", one_line(text).translate(_ESCAPES))
