"""A web page's article."""

from deep_researcher.evidence import Block, Document
from deep_researcher.readers.decoding import decode
from deep_researcher.readers.file import File


def read(file: File) -> Document:
    import trafilatura

    text = trafilatura.extract(decode(file.data, file.charset)) or ""
    return Document(file.source, "", [Block(line) for line in text.split("\n") if line.strip()])
