import re

import pytest

import deep_researcher
from deep_researcher.cli import cli as commands
from scripts.update_docs import ROOT, updated
from tests.world import write_corpus

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_generated_parts_are_current():
    for path, text in updated().items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/update_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_and_public_name_is_documented():
    manual = "".join(
        (ROOT / "docs" / n).read_text("utf-8") for n in ("getting-started.md", "python.md")
    )
    names = [*commands.commands, *deep_researcher.__all__]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_the_python_examples_run(tmp_path, capsys):
    write_corpus(tmp_path / "papers")
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(example, {"__name__": "example"})
    printed = capsys.readouterr().out
    assert "1928" in printed and printed.endswith("complete\n")
