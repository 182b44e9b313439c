"""PDF, page by page."""

import pypdfium2 as pdfium

from deep_researcher.evidence import Block, Document
from deep_researcher.readers.file import File


def read(file: File) -> Document:
    with pdfium.PdfDocument(file.data) as pdf:
        texts = [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]
    return Document(file.source, "", [Block(t, f"p. {n}") for n, t in enumerate(texts, 1) if t])
