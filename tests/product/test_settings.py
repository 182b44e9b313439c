from pathlib import Path

import pytest

from deep_researcher import ResearchError, Settings


def test_a_flag_beats_a_variable_which_beats_the_file(cli, monkeypatch):
    Path("deep-researcher.toml").write_text("loops = 5\nwords = 300\noffline = true\n")
    monkeypatch.setenv("DEEP_RESEARCHER_LOOPS", "6")
    monkeypatch.setenv("DEEP_RESEARCHER_WORDS", "400")
    monkeypatch.setenv("DEEP_RESEARCHER_API_KEY", "sk-secret")
    shown = cli("config", "--loops", 7, "--json")
    assert [tuple(shown.json[name].values()) for name in ("loops", "words", "offline", "user")] == [
        (7, "flag"),
        (400, "DEEP_RESEARCHER_WORDS"),
        (True, "deep-researcher.toml"),
        ("default", "default"),
    ]
    assert "sk-secret" not in shown.out + cli("config").out + repr(Settings())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "elsewhere" / "my.toml"
    path.parent.mkdir()
    path.write_bytes("format = 1\r\ndocs = 'café'\r\ndeadline = '1h30m'\r\n".encode(encoding))
    settings = Settings(config=path)
    assert (settings.docs, settings.deadline) == ((str(path.parent / "café"),), 5400)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lops = 3", "did you mean 'loops'"),
        ("loops = true", "whole number"),
        ("loops = ", "not valid TOML"),
        ("format = 2", "upgrade"),
    ],
)
def test_a_wrong_file_is_named(text, message):
    Path("deep-researcher.toml").write_text(text)
    with pytest.raises(ResearchError, match=message) as refused:
        Settings()
    assert "deep-researcher.toml" in str(refused.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["  "], "topic is empty"),
        (["x", "--loops", "-1"], "loops"),
        (["x", "--words", "50"], "200"),
        (["x", "--web", "duckduckgoo"], "did you mean 'duckduckgo'"),
        (["x", "--web", "arxiv", "--offline"], "offline"),
        (["x", "--model", "olama:x"], "ollama"),
        (["x", "--deadline", "soon"], "10m"),
        (["x", "--docs", "missing"], "missing"),
        (["x", "--config", "missing.toml"], "missing.toml"),
        (["x", "--out", "docs/bees.md/report.md"], "cannot write"),
        (["x", "--out", "docs"], "is a folder"),
        (["x", "--out", "new/"], "is a folder"),
        (["x", "--out", "docs/bees.md"], "one of the documents"),
        (["x", "--out", "~no-such-user/a.md"], "home folder"),
        (["x", "--lops", "2"], "--loops"),
    ],
)
def test_wrong_usage_is_one_line_before_any_work(cli, docs, arguments, message):
    done = cli("run", "--docs", docs, "--model", "none", *arguments)
    [line] = done.err.splitlines()
    assert done.code == 2 and message in line
    assert cli("runs", "--json").json == []


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("writ.j2", "", "did you mean 'write.j2'"), ("write.j2", "\n{% if %}", "line 2")],
)
def test_a_wrong_template_is_found_first(cli, docs, monkeypatch, name, text, message):
    (docs / name).write_text(text)
    monkeypatch.setenv("DEEP_RESEARCHER_PROMPTS_DIR", str(docs))
    done = cli("run", "x", "--docs", docs, "--model", "none")
    assert done.code == 2 and message in done.err


def test_a_wrong_case_names_its_line(cli):
    Path("cases.jsonl").write_text('\n{"question": "x", "expected_phrase": ["y"]}')
    done = cli("eval", "cases.jsonl")
    assert done.code == 2 and "line 2" in done.err and "'expected_phrases'" in done.err


def test_doctor_says_what_to_fix(cli, docs):
    assert cli("doctor", "--model", "none", "--docs", docs).code == 0
    done = cli("doctor", "--model", "missing.gguf", "--docs", "nowhere", "--json")
    assert done.code == 1
    assert [finding["check"] for finding in done.json if not finding["ok"]] == ["sources", "model"]
