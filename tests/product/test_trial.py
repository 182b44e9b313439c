"""`doctor`'s trial of the chat model."""

import pytest

from deep_researcher.researcher.trial import READINGS, Speed
from tests.fake_model import NOT_STATED, FakeModel
from tests.servers import ModelServer, Reply, Status

ANSWERS = {question: answer for _, question, answer in READINGS}


def reader(asked):
    answer = ANSWERS[asked.question]
    return asked.choosing(answer, answer=answer) if answer else NOT_STATED


def never_declines(asked):
    return reader(asked) if ANSWERS[asked.question] else asked.choosing("The", answer="The")


@pytest.fixture
def doctor(cli):
    def examine(script, *flags):
        with ModelServer(script) as server:
            done = cli(
                "doctor", "--model", "ollama:fake", "--base-url", server.url, "--json", *flags
            )
        findings = {finding["check"]: finding["message"] for finding in done.json}
        return done.code, findings, server.calls

    return examine


def test_a_good_reader_is_fit_and_is_timed(doctor):
    code, findings, _ = doctor(FakeModel(read_fact=reader), "--words", 800)
    assert code == 0 and "is fit: it found 4 of 4 answers" in findings["trial"]
    assert "tokens a second, so 800 words take about" in findings["speed"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (FakeModel(read_fact=NOT_STATED), "found 0 of 4"),
        (FakeModel(read_fact=never_declines), "none to 0 of 2"),
        (FakeModel(read_fact="I like ferries."), "no valid JSON for 6 readings"),
        (lambda call: Reply("", "length", reasoning="Hmm"), "cannot stop thinking"),
    ],
)
def test_an_unfit_model_fails_with_the_cause_and_one_to_use(doctor, script, cause):
    code, findings, _ = doctor(script)
    assert code == 1 and cause in findings["trial"] and "ollama pull" in findings["trial"]


def test_a_model_that_is_listed_but_cannot_load_fails_unless_the_trial_is_skipped(doctor):
    def broken(call):
        return Status(400, "unknown architecture")

    code, findings, _ = doctor(broken)
    assert code == 1 and "unknown architecture" in findings["trial"]
    code, findings, calls = doctor(broken, "--no-trial")
    assert (code, calls) == (0, []) and "trial" not in findings


def test_the_estimate_grows_with_the_length_and_falls_with_the_speed():
    slow, fast = Speed(reads=30, writes=8), Speed(reads=3000, writes=80)
    assert 1 == fast.minutes_for(400) < slow.minutes_for(400) < slow.minutes_for(1500)
