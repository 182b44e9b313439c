"""The reading that encoders can do alone: under `--model none`, or when the model gave none."""

from deep_researcher.evidence import Passage
from deep_researcher.inquiry.grading import merits
from deep_researcher.inquiry.names import names, roots
from deep_researcher.inquiry.questions import subject_of, telling_roots
from deep_researcher.reading.reader import Choice, Page
from deep_researcher.workbench import Workbench

_RELEVANT = 0.0
_COST_OF_MORE_WORDS = 2.0


def read_by_encoders(page: Page, bench: Workbench) -> Choice:
    lines = [line for line in page.ranked if line.is_statement] or page.ranked
    if page.on_the_subject or bench.journal.out_of_time:
        return Choice(lines[: page.most])
    passages = list(dict.fromkeys(line.passage for line in page.ranked))
    asked = subject_of(page.question) or page.question
    merit = dict(zip(passages, merits(asked, passages, bench), strict=True))
    good = [p for p in passages if merit[p] >= _RELEVANT and adds(page.question, p, bench)]
    return Choice([line for line in lines if line.passage in good][: page.most])


def adds(question: str, passage: Passage, bench: Workbench) -> bool:
    """Whether it bears on what is asked, and not just on the subject that the question names."""
    entry, _, given = question.removesuffix(")").partition(" (")
    if not given and subject_of(question):
        return True
    subject = given or " ".join(names(question))
    asked = telling_roots(entry) - set(roots(subject))
    if not (subject and asked) or asked & set(roots(passage.in_context)):
        return True
    [whole], [alone] = (merits(text, [passage], bench) for text in (question, subject))
    # An embedder alone cannot tell a question from its subject.
    return bool(bench.reranker) and whole >= alone - _COST_OF_MORE_WORDS
