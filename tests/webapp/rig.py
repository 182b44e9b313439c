"""A real server on loopback, with encoders that only count words so that runs are quick."""

import threading
import time
from contextlib import contextmanager

import httpx

from deep_researcher import Settings
from deep_researcher.web.access import Access
from deep_researcher.web.server import Server
from tests.fake_model import asked, honest
from tests.runs.rig import TOPIC, Quick, word_encoders
from tests.servers import Reply

TOKEN = "a-token-for-these-tests"


class Wordy(Quick):
    encoders = staticmethod(word_encoders)


class Gate:
    """A scripted model that goes silent once it has written one paragraph, until it is opened."""

    def __init__(self):
        self.reached = threading.Event()
        self.open = False
        self._written = False

    def __call__(self, call):
        if self._written and not self.open:
            self.reached.set()
            return Reply(end="stall")
        self._written = asked(call).step == "read"
        return honest(call)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


class Client(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, trust_env=False, timeout=60)
        self.url = url

    def read(self, path, **params):
        return self.get(path, params=params).raise_for_status().json()

    def submit(self, path, **body):
        response = self.post(path, json=body)
        assert response.status_code == 202, response.text
        return response.json()

    def start(self, topic=TOPIC, **body):
        return self.submit("/api/runs", topic=topic, **{"loops": 1, **body})

    def job(self, job):
        return self.read(f"/api/jobs/{job['job']}")

    def ended(self, job, status="done"):
        until(lambda: self.job(job)["status"] not in ("queued", "running"))
        job = self.job(job)
        assert job["status"] == status, job["error"]
        return job

    def record(self, job):
        return self.read(f"/api/runs/{self.ended(job)['run']}")


@contextmanager
def serving(*, access=None, port=0, model="none", **settings):
    access = access or Access()
    with Server(Settings(**settings), access, port, model=model, researcher=Wordy) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            with Client(server.url) as client:
                yield client
        finally:
            server.stop()
            thread.join()
