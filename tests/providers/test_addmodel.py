"""`manage.py addmodel`."""

import pytest
from django.core.management import CommandError, call_command

from providers.known import OLLAMA_WINDOW, SAFE_WINDOW
from providers.models import Model, Provider
from providers.routing import choose_model, endpoints

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_keys")]
HERE, THERE = "http://one.example/v1", "http://two.example/v1"


def addmodel(name, *options, url=HERE, kind="openai-compatible"):
    call_command("addmodel", name, "--kind", kind, "--base-url", url, *options)


def test_the_first_model_is_the_default_until_another_is_named():
    addmodel("first")
    addmodel("second")
    assert choose_model().name == "first"
    addmodel("second", "--default")
    assert choose_model().name == "second"


def test_repeating_it_changes_only_what_is_given(monkeypatch):
    monkeypatch.setenv("OLD", "sk-old")
    monkeypatch.setenv("NEW", "sk-new")
    addmodel("m", "--api-key-env", "OLD", "--window", "9000")
    addmodel("m", url=f"{HERE}/")
    assert [(e.api_key, e.window) for e in endpoints("m")] == [("sk-old", 9000)]
    addmodel("m", "--api-key-env", "NEW", "--window", "5000")
    assert [(e.api_key, e.window) for e in endpoints("m")] == [("sk-new", 5000)]


def test_the_same_name_at_another_address_is_a_fallback():
    addmodel("m")
    addmodel("m", url=THERE)
    addmodel("m")
    assert [endpoint.base_url for endpoint in endpoints("m")] == [HERE, THERE]


@pytest.mark.parametrize(
    ("name", "kind", "url", "window"),
    [
        ("claude-haiku-4-5", "anthropic", "", 200_000),
        ("gpt-4o", "openai-compatible", HERE, 128_000),
        ("unheard-of", "openai-compatible", HERE, SAFE_WINDOW),
        ("gpt-4o", "openai-compatible", "http://127.0.0.1:11434/v1", OLLAMA_WINDOW),
    ],
)
def test_the_window_is_a_known_figure_or_a_safe_one(name, kind, url, window):
    addmodel(name, kind=kind, url=url)
    assert Model.objects.get().window == window


def test_a_known_address_sets_the_dialect():
    addmodel("m", url="https://api.deepseek.com/v1")
    assert endpoints("m")[0].dialect == Provider.Dialect.DEEPSEEK


def test_a_presets_variable_is_used_only_at_its_own_address(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    addmodel("m", kind="openai", url="")
    addmodel("m", kind="openai", url=HERE)
    assert [endpoint.api_key for endpoint in endpoints("m")] == ["sk-made-up", ""]


@pytest.mark.parametrize(
    ("options", "url", "words"),
    [
        ([], "", "Give --base-url"),
        ([], "localhost:11434", "full address"),
        (["--window", "0"], HERE, "--window must be"),
        (["--api-key-env", "sk-pasted-key"], HERE, "must name an environment variable"),
    ],
)
def test_a_mistake_is_explained_and_adds_nothing(options, url, words):
    with pytest.raises(CommandError, match=words) as raised:
        addmodel("m", *options, url=url)
    assert "sk-pasted-key" not in str(raised.value)
    assert not Provider.objects.exists()
