"""The addresses that people reach the product at: directly, or through a proxy that ends TLS."""

import runpy

import pytest
from django.test import Client

from core import home
from tests.factories import PASSWORD

SITE = "https://chat.example.com"


@pytest.fixture
def configure(monkeypatch, settings):
    """Give the settings the values that they would have under these variables."""

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(home.__file__).items():
            if "HOST" in name or name.endswith("URL"):
                monkeypatch.setattr(home, name, value)
        for name, value in runpy.run_path(settings.ROOT / "cubeplex" / "settings.py").items():
            if name.startswith(("ALLOWED_HOSTS", "CSRF_", "SECURE_", "SESSION_")):
                setattr(settings, name, value)

    return configure


@pytest.mark.parametrize(
    ("listening", "printed", "visited"),
    [
        ("0.0.0.0", "127.0.0.1", "box"),
        ("::", "[::1]", "box"),
        ("fd00::7", "[fd00::7]", "[fd00::7]"),
    ],
)
def test_it_answers_wherever_it_listens(configure, client, listening, printed, visited):
    configure(CUBEPLEX_HOST=listening)
    assert f"http://{printed}:8000" == home.URL
    assert client.get("/api/v1/me/", headers={"Host": f"{visited}:8000"}).status_code == 401


def test_signing_in_and_sockets_work_with_the_headers_of_the_documented_proxy(
    configure, person, web, settings
):
    configure(CUBEPLEX_URL=f"{SITE}/")
    proxied = {"Host": "chat.example.com", "Origin": SITE, "X-Forwarded-Proto": "https"}
    client = Client(enforce_csrf_checks=True, headers=proxied)
    token = client.get("/accounts/login/").cookies["csrftoken"].value
    form = {"login": person.user.email, "password": PASSWORD, "csrfmiddlewaretoken": token}
    session = client.post("/accounts/login/", form).cookies[settings.SESSION_COOKIE_NAME]
    assert session["secure"]
    assert web.socket(Cookie=f"{session.key}={session.value}", **proxied).event("ping")
