import pytest

from deep_researcher.evidence import Citation
from deep_researcher.report.escape import escape
from deep_researcher.report.readback import read_claims

PAGE = "https://example.org/wiki/Mercury_(planet)"


@pytest.mark.parametrize(
    "source", ["a.html", "report (1).pdf", "v1.2 (old)/a.pdf", "w.zim#Mercury_(planet)", PAGE]
)
@pytest.mark.parametrize(
    "locator", ["p. 3", "", "1) Costs", "a) Oil (crude)", "Wind (Taiwan", "f(x)", "Song: “Help”"]
)
def test_a_footnote_is_read_as_it_was_written(source, locator):
    report = f"It rose.[^1]\n\n## Sources\n\n[^1]: {escape(source)} ({escape(locator)}): “Up.”\n"
    assert read_claims(report)[0].citations == [Citation(source, locator, "Up.")]


def test_a_footnote_may_name_no_place_and_a_rule_is_no_claim():
    (claim,) = read_claims("It rose.[^1]\n\n---\n\n## Sources\n\n[^1]: a (1).txt: “Up.”\n")
    assert claim.citations == [Citation("a (1).txt", "", "Up.")]


def test_an_address_keeps_its_own_brackets_only():
    assert escape(f"(see {PAGE}).") == f"(see `{PAGE}`)."
    assert escape("(see https://example.org/a)") == "(see `https://example.org/a`)"


def test_index_says_that_an_archive_or_a_url_needs_none(cli, tmp_path):
    (tmp_path / "w.zim").touch()
    done = cli("index", tmp_path / "w.zim", "http://127.0.0.1/page", "--json")
    assert ["needs no index" in skip["reason"] for skip in done.json["skipped"]] == [True, True]
