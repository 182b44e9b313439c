"""What a user types by mistake gets one clear line, or a true answer."""

from pathlib import Path

import pytest


def test_a_draft_among_the_documents_does_not_support_itself(cli, docs):
    draft = docs / "draft.md"
    draft.write_text("Queen Adela opened the canal in 1887.\n\nThe canal is paved with gold.\n")
    verdicts = cli("check", draft, "--docs", docs, "--json").json
    assert [verdict["verdict"] == "supported" for verdict in verdicts] == [True, False]
    assert str(draft) not in [c["source"] for verdict in verdicts for c in verdict["citations"]]


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("run canal --docs docs --model none --out a.pdf", "export last --format pdf"),
        ("run canal --docs docs --model ~no-such-user/a.gguf", "write ~/"),
        (f"search canal --docs docs -k {10**20}", "at most"),
        ("check a.docx --docs docs", "save it as Markdown"),
        ("config --config ~no-such-user/a.toml", "write ~/"),
        ("config --config home.toml", "write ~/"),
        ("config --config table.toml", "[research]"),
    ],
)
def test_a_slip_is_refused_with_its_cure(cli, docs, arguments, cure):
    Path("a.docx").write_bytes(b"PK\x03\x04")
    Path("home.toml").write_text("home = '~no-such-user/data'")
    Path("table.toml").write_text("[research]\nloops = 2")
    done = cli(*arguments.split())
    assert (done.code, cure in done.err) == (2, True)


def test_a_folder_with_nothing_to_read_is_named(cli):
    Path("photos").mkdir()
    Path("photos/a.jpg").touch()
    assert "photos holds no file" in cli("index", "photos").err
