import pytest

from sayagain.speech.frontend import FrontEnd


@pytest.fixture(scope="session")
def front_end():
    return FrontEnd()
