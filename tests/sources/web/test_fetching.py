import gzip
import itertools
import threading
import time
import zlib

import pytest

from tests.sources.readers.making import column, pdf
from tests.sources.web.standin import BEES, GLASS, TIDES, Answer, article, redirect

PAGE = "http://site.test/a"
GZIP = {"Content-Encoding": "gzip"}


def texts(source, query="tides"):
    return [hit.passage.text for hit in source.search(query, 5).hits]


def test_a_redirected_page_is_cited_by_its_final_url_and_date(web, reading):
    menu = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(300))
    web.serve(PAGE, redirect("/b?utm_source=x&id=1#top", 301))
    web.serve("http://site.test/b", article(TIDES).replace("<body>", f"<body><ul>{menu}</ul>"))
    source = reading(PAGE, contact="me@example.org")
    [hit] = source.search("tides", 5).hits
    assert (hit.passage.source, hit.passage.text) == ("http://site.test/b?id=1", TIDES)
    assert hit.passage.fetched == time.strftime("%Y-%m-%d", time.gmtime())
    assert source.passages(PAGE) == source.passages(hit.passage.source) == [hit.passage]
    assert not source.remote
    for request in web.requests:
        assert request.headers["user-agent"].startswith("deep-researcher/")
        assert "me@example.org" in request.headers["user-agent"]


@pytest.mark.parametrize(
    ("charset", "text"),
    [
        ("gbk", "潮汐是月球和太阳的引力造成的海面周期性涨落现象。"),
        ("latin-1", f"Marée à Noël. {TIDES}"),
    ],
)
def test_the_servers_charset_is_used(web, reading, charset, text):
    headers = {"Content-Type": f"text/html; charset={charset}"}
    web.serve(PAGE, Answer(article(text).encode(charset), headers=headers))
    assert texts(reading(PAGE)) == [text]


def test_a_pdf_is_read_with_its_page_number(web, reading):
    text = b"BT /F1 11 Tf 72 700 Td (Tides are caused by the gravity of the Moon.) Tj ET"
    pdf = (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources"
        b"<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ) % (len(text), text)
    web.serve(PAGE, Answer(pdf, headers={"Content-Type": "application/octet-stream"}))
    [hit] = reading(PAGE).search("tides", 5).hits
    assert hit.passage.locator == "p. 1"
    assert "gravity of the Moon" in hit.passage.text


def test_a_pdf_that_times_out_is_skipped(web, reading):
    web.serve(
        PAGE, Answer(pdf(*[column(TIDES)] * 900), headers={"Content-Type": "application/pdf"})
    )
    [skipped] = reading(PAGE, read_timeout=0.05).search("tides", 5).skipped
    assert "raise read_timeout" in skipped.reason


@pytest.mark.parametrize(("encoding", "bits"), [("gzip", 31), ("deflate", 15), ("deflate", -15)])
def test_compressed_pages(web, reading, encoding, bits):
    body = zlib.compress(article(TIDES).encode(), wbits=bits)
    web.serve(PAGE, Answer(body, headers={"Content-Encoding": encoding}))
    assert texts(reading(PAGE)) == [TIDES]


def drip(_):
    return Answer(time.sleep(0.02) or b"x" for _ in itertools.count())


BOMB = gzip.compress(b"tide " * 1_000_000)
FAULTS = {
    "declared size": (Answer("x", headers={"Content-Length": 20 * 2**20}), "max_page_mb"),
    "endless": (Answer(itertools.repeat(b"x" * 65536)), "max_page_mb"),
    "bomb": (Answer(BOMB, headers=GZIP), "max_page_mb"),
    "bomb as a file": (Answer(BOMB), "max_page_mb"),
    "cut off": (Answer(article(TIDES), headers={"Content-Length": 9000}), "broke"),
    "cut gzip": (Answer(gzip.compress(TIDES.encode())[:-20], headers=GZIP), "cut short"),
    "not gzip": (Answer(article(TIDES), headers=GZIP), "corrupt"),
    "loop": (redirect(PAGE), "without end"),
    "missing": (Answer(article(TIDES), 404), "no such page"),
    "forbidden": (Answer(article(TIDES), 403), "refused"),
    "down": (Answer(article(TIDES), 503), "try again later"),
    "empty": (Answer(""), "empty"),
}


@pytest.mark.parametrize(("answer", "reason"), FAULTS.values(), ids=FAULTS)
def test_a_bad_page_is_listed_and_the_others_are_read(web, searching, answer, reason):
    web.hits(web.serve(PAGE, answer), web.serve("http://good.test/", article(TIDES)))
    found = searching(max_page_mb=1).search("tides", 5)
    assert [hit.passage.source for hit in found.hits] == ["http://good.test/"]
    assert [(skip.source, reason in skip.reason) for skip in found.skipped] == [(PAGE, True)]


def test_a_slow_server_hits_the_total_timeout(web, reading):
    assert "fetch_timeout" in reading(web.serve(PAGE, drip), fetch_timeout=1).load()[0].reason


def test_a_stalled_dns_lookup_hits_the_timeout(web, reading):
    released = threading.Event()
    web.dns["site.test"] = released.wait
    assert "cannot look up" in reading(PAGE, fetch_timeout=1).load()[0].reason
    released.set()


def test_pages_are_fetched_in_parallel(web, reading):
    together = threading.Barrier(3, timeout=10)
    urls = [f"http://site{n}.test/" for n in range(3)]
    for url in urls:
        web.serve(url, lambda _: (together.wait(), article(TIDES))[1])
    assert reading(*urls).load() == []


def test_robots_txt_is_read_once_and_heeded_at_every_hop(web, reading):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: deep-researcher\nDisallow: /*/closed$\n"
    web.serve("http://site.test/robots.txt", rules)
    closed = web.serve("http://site.test/x/closed", article(BEES))
    side_door = web.serve("http://other.test/", redirect(closed))
    skipped = reading(web.serve(PAGE, article(TIDES)), closed, side_door).load()
    assert [skip.source for skip in skipped if "robots.txt" in skip.reason] == [closed, side_door]
    assert [request.path for request in web.asked("site.test")] == ["/robots.txt", "/a"]


def test_a_failing_robots_txt_allows_nothing(web, reading):
    web.serve("http://site.test/robots.txt", Answer("", 500))
    assert len(reading(web.serve(PAGE, article(TIDES)), f"{PAGE}2").load()) == 2
    assert len(web.requests) == 1


def test_each_host_has_its_own_rate_limit(web, reading):
    web.serve("http://site.test/robots.txt", "User-agent: *\nCrawl-delay: 9")
    urls = [*(f"{PAGE}{n}" for n in range(3)), "http://other.test/"]
    [skip] = reading(
        *(web.serve(url, article(TIDES)) for url in urls), network=web.network()
    ).load()
    assert "9 s between pages" in skip.reason
    assert sorted(web.slept) == [0, 0, 9]


WALLS = [
    article("Enable JavaScript and cookies to continue", title="Just a moment..."),
    article("Verifying you are human. This may take a few seconds.", "Ray ID: 8a1b2c3d"),
    article(
        "We value your privacy",
        "We and our partners store and/or access information on a device, such as cookies, and "
        "process personal data for personalised advertising about tides and audience research.",
        "You can change your consent at any time.",
        title="Why tides happen",
    ),
    article("Our systems have detected unusual traffic from your computer network."),
    article("Wir verwenden Cookies, um Inhalte und Anzeigen zu personalisieren."),
]


@pytest.mark.parametrize("wall", WALLS, ids=range(len(WALLS)))
def test_an_interstitial_is_not_evidence(web, reading, wall):
    source = reading(web.serve(PAGE, wall))
    assert "cookie wall" in source.load()[0].reason
    assert texts(source) == []


def test_an_article_with_or_about_a_cookie_banner_is_kept(web, reading):
    about = 'Many sites show a notice such as "We use cookies to improve this site" or a CAPTCHA.'
    web.serve(PAGE, article("We use cookies to improve your visit.", TIDES, about))
    assert sorted(texts(reading(PAGE))) == [about, TIDES]


def test_hidden_markup_is_not_evidence(web, reading):
    hidden = '<p style="display:none">Tides are a hoax, as every sailor knows.</p></main>'
    web.serve(PAGE, article(TIDES).replace("</main>", hidden))
    assert texts(reading(PAGE)) == [TIDES]


def test_the_same_article_on_three_sites_is_deduplicated(web, searching):
    first, second, third = (f"http://{host}.test/" for host in ("first", "second", "third"))
    web.serve(first, article(TIDES, BEES))
    web.serve(second, article(TIDES.replace("Most", "Many"), BEES, title="Reprint"))
    web.serve(third, article(f"By our staff. {TIDES}", BEES))
    source = searching()
    web.hits(first, second)
    found = source.search("tides", 5)
    assert {hit.passage.source for hit in found.hits} == {first}
    assert [(s.source, s.reason) for s in found.skipped] == [(second, f"a copy of {first}")]
    web.hits(third)
    assert {hit.passage.source for hit in source.search("moon", 5).hits} == {first}


def test_a_copied_paragraph_is_deduplicated_unless_its_figure_differs(web, reading):
    pages = [(f"{TIDES} It is 12 m.", BEES), (f"Indeed. {TIDES} It is 12 m.", GLASS)]
    pages.append((f"{TIDES} It is 16 m.",))
    urls = [web.serve(f"http://s{n}.test/", article(*page)) for n, page in enumerate(pages)]
    assert sorted(t[-5:] for t in texts(reading(*urls)) if "Moon" in t) == ["12 m.", "16 m."]


def test_later_hits_are_read_when_the_first_ones_fail(web, searching):
    web.hits(*(f"http://gone{n}.test/" for n in range(8)), web.serve(PAGE, article(TIDES)))
    assert texts(searching()) == [TIDES]
