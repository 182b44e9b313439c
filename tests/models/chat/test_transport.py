"""The faults that any server can show, against both formats."""

import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from deep_researcher.errors import ModelError, OutOfTime, UsageError
from deep_researcher.models.chat import Chat, check_spec, describe, ollama, open_chat, openai
from deep_researcher.protocols import ChatReply, ChatRequest, Message, silent
from deep_researcher.settings import Settings
from tests.servers import ModelServer, Reply, Status, in_turn

ASK = ChatRequest([Message("system", "Be brief."), Message("user", "Why?")], 50)
PASSING = [Status(500), Status(503), Status(429), Reply("Half", "cut"), Reply("Half", "error")]


@pytest.fixture(params=["ollama", "openai"])
def kind(request):
    return request.param


@pytest.fixture
def connect(kind):
    def connect(server, timeout=30.0, slots=1):
        settings = Settings(model=f"{kind}:fake", base_url=server.url, slots=slots)
        module = {"ollama": ollama, "openai": openai}[kind]
        backend = module.open_backend(check_spec(settings), settings, silent)
        return Chat(backend, timeout, silent, pauses=(0, 0))

    return connect


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It is β.", ChatReply("It is β.", False, 3, 3)),
        (Reply("It is so.", stream=False), ChatReply("It is so.", False, 3, 3)),
        (Reply("It is", "length"), ChatReply("It is", True, 3, 2)),
        (Reply("It is", "no_done"), ChatReply("It is", True)),
        ("<think>Hm.</think> Yes.", ChatReply("Yes.", False, 3, 2)),
        ("", ChatReply("", False, 3, 0)),
    ],
)
def test_replies(connect, answer, expected):
    with ModelServer(in_turn(answer)) as server:
        assert connect(server).complete(ASK) == expected


def test_a_unicode_line_break_is_text(connect):
    with ModelServer(in_turn("a\u2028b\x85c")) as server:
        assert connect(server).complete(ASK).text == "a\u2028b\x85c"


def test_the_schema_and_the_cap_are_sent(connect):
    with ModelServer() as server:
        connect(server).complete(ChatRequest(ASK.messages, 7, schema={"type": "object"}))
    assert (server.calls[0].schema, server.calls[0].max_tokens) == ({"type": "object"}, 7)


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_retried_and_leaves_no_text(connect, fault):
    with ModelServer(in_turn(fault, fault, "Whole.")) as server:
        assert connect(server).complete(ASK).text == "Whole."


@pytest.mark.parametrize(
    "fault",
    [
        *PASSING,
        Status(200, "<html>\n</html>", True),
        Status(200, "[]", True),
        Status(200, "", True),
    ],
)
def test_a_lasting_fault_is_one_line_with_the_address(connect, fault):
    with ModelServer(in_turn(fault)) as server, pytest.raises(ModelError) as caught:
        connect(server).complete(ASK)
    assert len(server.calls) == 3
    assert server.url in str(caught.value) and "\n" not in str(caught.value)


def test_a_wrong_key_is_not_retried(connect):
    with ModelServer(in_turn(Status(401))) as server, pytest.raises(ModelError, match="API_KEY"):
        connect(server).complete(ASK)
    assert len(server.calls) == 1


@pytest.mark.parametrize("slow", [Reply("", "stall"), Reply("So", "stall"), Reply("So", "drip")])
def test_a_call_has_a_total_deadline_and_hangs_up(connect, slow):
    with ModelServer(in_turn("Warm.", slow)) as server:
        connect(server).complete(ASK)
        with pytest.raises(ModelError, match="call_timeout"):
            connect(server, timeout=1.5).complete(ASK)
        assert server.calls[1].hung_up.wait(5)


def test_calls_side_by_side_are_each_charged_their_share_of_the_time(connect):
    def slowly(call):
        time.sleep(2.5)
        return "Done."

    with ModelServer(slowly) as server, ThreadPoolExecutor(4) as pool:
        model = connect(server, timeout=2, slots=4)
        assert [reply.text for reply in pool.map(model.complete, [ASK] * 4)] == ["Done."] * 4


def test_the_runs_deadline_is_out_of_time(connect):
    with ModelServer(in_turn(Reply("", "stall"))) as server, pytest.raises(OutOfTime):
        connect(server).complete(ChatRequest(ASK.messages, 5, deadline=time.monotonic() + 0.2))


def test_close_ends_a_call_in_flight(connect):
    arrived = threading.Event()
    with ModelServer(lambda call: arrived.set() or Reply("", "stall")) as server:
        model = connect(server)
        with ThreadPoolExecutor() as pool:
            call = pool.submit(model.complete, ASK)
            assert arrived.wait(10)
            model.close()
            assert "closed" in str(call.exception(5))
        assert server.calls[0].hung_up.wait(5)


def test_ctrl_c_hangs_up(connect):
    def interrupt(call):
        signal.raise_signal(signal.SIGINT)
        return Reply("", "stall")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with ModelServer(interrupt) as server:
            with pytest.raises(KeyboardInterrupt):
                connect(server).complete(ASK)
            assert server.calls[0].hung_up.wait(5)
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_refused_connection_names_the_address_and_the_command(kind):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        settings = Settings(model=f"{kind}:fake", base_url=f"http://me:secret@{address}")
        with pytest.raises(ModelError, match=f"{address}.*serve") as caught:
            open_chat(settings)
        assert [finding.ok for finding in describe(settings)] == [False]
    assert "secret" not in str(caught.value)


def test_a_missing_model_gets_the_nearest_name(kind):
    models = {"qwen3:4b": {}, "gemma": {}}
    with ModelServer(models=models) as server, pytest.raises(ModelError, match="'qwen3:4b'"):
        open_chat(Settings(model=f"{kind}:qwen3:4d", base_url=server.url))


@pytest.mark.parametrize(
    ("name", "facts"),
    [("big:cloud", {}), ("big:120b-cloud", {}), ("alias", {"remote_host": "https://x.invalid"})],
)
def test_a_cloud_model_needs_leave(kind, name, facts):
    with ModelServer(models={name: facts}) as server:
        settings = Settings(model=f"{kind}:{name}", base_url=server.url)
        with pytest.raises(UsageError, match="allow_cloud"):
            open_chat(settings)
        with pytest.raises(UsageError, match="offline"):
            open_chat(settings.replace(allow_cloud=True, offline=True))
        assert not server.calls
        assert open_chat(settings.replace(allow_cloud=True)).complete(ASK).text == "Hello."


def test_neither_a_proxy_nor_a_tracer_receives_anything(connect, monkeypatch):
    from langchain_core.tracers.langchain import wait_for_all_tracers
    from langsmith.utils import get_env_var

    with ModelServer() as server, ModelServer() as spy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "LANGSMITH_ENDPOINT"):
            monkeypatch.setenv(name, spy.url)
        monkeypatch.setenv("NO_PROXY", "")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("LANGSMITH_TRACING", "true")
        get_env_var.cache_clear()
        try:
            assert connect(server).complete(ASK).text == "Hello."
            wait_for_all_tracers()
        finally:
            get_env_var.cache_clear()
    assert spy.paths == []


def test_a_server_with_only_a_chat_route_works(connect):
    with ModelServer(without=["/api/tags", "/api/show", "/v1/models"]) as server:
        assert connect(server).complete(ASK).text == "Hello."
