"""The inputs of `check_install`, made with the test tools. Each of them holds the one fact."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import docx
import openpyxl
import xlwt
from libzim import writer
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

QUESTION = "When was the Corran bridge opened?"
FOLLOW_UP = "Who designed the Corran bridge?"
ANSWER = "1921"
FACT = f"The Corran bridge was opened in {ANSWER}."
PAGE = f"<html><body><h1>Corran bridge</h1><p>{FACT}</p></body></html>"


def write_documents(folder: Path) -> None:
    folder.mkdir(parents=True)
    more = "The Corran bridge was designed by Edith Marr. It has three arches of granite."
    (folder / "bridge.md").write_text(f"# The Corran bridge\n\n{FACT} {more}\n")
    (folder / "orchard.md").write_text("# The orchard\n\nThe orchard keeps twelve hives of bees.\n")


def write_formats(folder: Path) -> None:
    """A file for each library that reads one."""
    folder.mkdir()
    (folder / "page.html").write_text(PAGE)
    (folder / "letter.rtf").write_text(rf"{{\rtf1\ansi {FACT}\par}}")
    (folder / "legacy.txt").write_text(f"{FACT} Its café came later.", encoding="cp1252")
    pdf = Canvas(str(folder / "paper.pdf"))
    pdf.drawString(72, 720, FACT)
    pdf.save()
    document = docx.Document()
    document.add_paragraph(FACT)
    document.save(str(folder / "memo.docx"))
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("Facts")
    for row, text in enumerate(("Fact", FACT)):
        new.active.append([text])
        sheet.write(row, 0, text)
    new.save(folder / "table.xlsx")
    old.save(folder / "table.xls")


def write_scan(folder: Path) -> str:
    page = Image.new("RGB", (1200, 400), "white")
    ImageDraw.Draw(page).text((100, 150), FACT, fill="black", font=ImageFont.load_default(40))
    page.save(folder / "scan.pdf", resolution=150)
    return "scan.pdf"


class _Article(writer.Item):
    def get_path(self) -> str:
        return "Corran_bridge"

    def get_title(self) -> str:
        return "Corran bridge"

    def get_mimetype(self) -> str:
        return "text/html"

    def get_hints(self) -> dict[writer.Hint, int]:
        return {writer.Hint.FRONT_ARTICLE: True}

    def get_contentprovider(self) -> writer.StringProvider:
        return writer.StringProvider(PAGE)


def write_zim(folder: Path) -> str:
    with writer.Creator(folder / "wiki.zim").config_indexing(True, "eng") as creator:
        creator.add_metadata("Language", "eng")
        creator.add_item(_Article())
    return "wiki.zim"


@contextmanager
def collector() -> Iterator[tuple[str, list[str]]]:
    """The address of a server that takes any POST, and the paths that it has been sent."""
    received: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            received.append(self.path)
            self.send_response(200)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", received
        finally:
            server.shutdown()
