"""Bytes as text, whichever editor or server wrote them."""

import codecs
import re

from deep_researcher.errors import ReadError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# As browsers do: what is labelled with the one is usually written in the other.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_GUESSES = "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 koi8_r cp932 euc_jp gb18030 big5 cp949"
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")


def decode(data: bytes, *declared: str) -> str:
    """The text with no byte-order mark and with `\\n` line ends."""
    text = _decode(data, declared).lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def wide_encoding(data: bytes) -> str:
    """The name of the UTF-16 or UTF-32 form that the data is in, if any."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:1024]
    if b"\0" in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
            return "utf-16-be" if even > odd else "utf-16-le"
    return ""


def _decode(data: bytes, declared: tuple[str, ...]) -> str:
    if encoding := wide_encoding(data):
        return data.decode(encoding, "replace")
    # Valid UTF-8 is no accident, whatever the label says, unless it is a 7-bit escape encoding.
    if not any("2022" in label for label in declared):
        try:
            return data.decode()
        except UnicodeDecodeError:
            pass
    for label in declared:
        if (text := _as_declared(data, label)) is not None:
            return text
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) > 3 * broken:
        return text  # UTF-8 with a few stray bytes
    return data.decode(_guess(data), "replace")


def _as_declared(data: bytes, label: str) -> str | None:
    try:
        name = codecs.lookup(label).name
        if name.startswith("utf"):
            return None
        text = data.decode(_SUPERSETS.get(name, name), "replace")
    except (LookupError, ValueError):
        return None
    return text if text.count("\ufffd") <= len(text) / 100 else None


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    runs = _HIGH_RUN.findall(data[:200_000])
    high = sum(map(len, runs))
    # Lone accents among ASCII letters: detectors cannot tell these code pages apart on so few.
    lone = high <= 1.5 * len(runs) and high < len(data[:200_000]) / 5
    if lone and not re.search(rb"[a-z][\xb3\xb9\x9c\x9f\xbf\xf8\xec][a-z]", data[:200_000]):
        return "cp1252"
    matches = from_bytes(data, cp_isolation=_GUESSES.split())
    if (best := matches.best()) is None:
        if lone or high < len(data) / 5:
            return "cp1252"
        raise ReadError("its text encoding cannot be told; save it as UTF-8")
    ties = [m for m in matches if m.chaos <= best.chaos and m.coherence >= best.coherence]
    western = any("cp1252" in match.could_be_from_charset for match in ties)
    return "cp1252" if western else best.encoding
