from functools import partial

import pytest

from tests.world import command, write_corpus


@pytest.fixture
def docs(tmp_path):
    return write_corpus(tmp_path / "docs")


@pytest.fixture
def cli(capsys):
    return partial(command, capsys)
