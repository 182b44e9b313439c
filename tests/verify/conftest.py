import pytest

from deep_researcher.models.encoders import Encoders
from deep_researcher.settings import Settings


@pytest.fixture(scope="session")
def entailer():
    return Encoders(Settings.model_construct()).entailer
