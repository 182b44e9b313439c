from deep_researcher.state import Kept
from deep_researcher.writing.lead import lead_brief
from deep_researcher.writing.pool import Pool
from deep_researcher.writing.selection import Selector
from tests.inquiry.rig import article, workbench


def test_an_introduction_comes_before_a_later_passage_with_more_figures():
    lead, explains, *_, counts = passages = article(
        "Tide mills",
        "A tide mill is a water mill that is driven by the rise and fall of the tide.",
        "A dam with a sluice holds the water back when the tide turns, and it then runs out "
        "through a narrow channel, where it turns a wheel until the sea comes in again.",
        "Few of them are left.",
        "Some are museums now.",
        "The wheel at Ostby was sold to Anna Berg in May of that wet year for some crowns, and "
        "it stood in her garden among the apple trees until the storm of 1921.",
    )
    bench = workbench()
    bench.archive.keep(passages)
    evidence = [Kept(lead.id, 0.99, ""), Kept(counts.id, 0.8, ""), Kept(explains.id, 0.7, "")]
    pool = Pool(evidence, bench.archive, bench.embedder)
    spent = [fact.id for fact in pool.facts[lead.id]]
    assert Selector(pool, spent).choose(30)[0].facts[0].passage == explains


def test_a_summary_of_a_few_words_goes_on_with_the_next_passage():
    first, second, third = passages = article(
        "Tide mills",
        "Ostby has several tide mills.",
        "A tide mill is driven by the rise and fall of the tide.",
        "The wheel at Ostby was sold in 1921.",
    )
    bench = workbench()
    bench.archive.keep(passages)
    evidence = [Kept(first.id, 0.99, ""), Kept(third.id, 0.8, ""), Kept(second.id, 0.7, "")]
    brief = lead_brief(Pool(evidence, bench.archive, bench.embedder), [], None, 60)
    assert [fact.passage for fact in brief.facts] == [first, second]
