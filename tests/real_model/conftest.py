"""Gives tests `real_site`: an installation whose one model is real, under llama-server."""

import os

import pytest

from tests.real_model import smollm
from tests.real_model.site import LLAMA, Site
from tests.stack import Stack


@pytest.fixture(scope="session")
def real_site():
    """CUBEPLEX_TEST_MODEL can name a better model, in any way that the Models page accepts."""
    with Stack(**LLAMA) as stack:
        site = Site(stack)
        state = site.run_local_model(os.environ.get("CUBEPLEX_TEST_MODEL") or smollm.folder())
        assert state["status"] == "ready", state["error"]
        yield site
