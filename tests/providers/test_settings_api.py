"""Providers and models through REST."""

import pytest
from cryptography.fernet import Fernet
from django.db import connection

from providers.models import Provider
from providers.routing import choose_model, endpoints

pytestmark = pytest.mark.usefixtures("no_keys")
KEY = "sk-made-up-for-tests"


def add_provider(client, **fields):
    body = {"preset": "other", "base_url": "http://one.example/v1"} | fields
    response = client.post("site/providers/", body)
    assert response.status_code == 201, response.data
    return response.json()["id"]


def add_model(client, provider, name):
    response = client.post("site/models/", {"provider": provider, "name": name, "window": 8000})
    assert response.status_code == 201, response.data
    return response.json()["id"]


def pickable(client):
    return [(model["name"], model["default"]) for model in client.get("models/").json()["results"]]


def test_everybody_sees_usable_models_and_no_more(as_admin, as_member):
    on, off = add_provider(as_admin), add_provider(as_admin)
    add_model(as_admin, off, "first")
    second = add_model(as_admin, on, "second")
    as_admin.patch(f"site/providers/{off}/", {"enabled": False})
    only = {"id": second, "name": "second", "label": "second", "window": 8000, "default": True}
    only |= {"reads_images": False, "reads_pdfs": False}
    assert as_member.get("models/").json() == {"results": [only], "next": None}
    as_admin.patch(f"site/providers/{off}/", {"enabled": True})
    assert pickable(as_member) == [("first", True), ("second", False)]


def test_settings_are_for_site_admins(as_admin, as_member):
    provider = add_provider(as_admin)
    model = f"site/models/{add_model(as_admin, provider, 'm')}/"
    provider = f"site/providers/{provider}/"
    lists = ["site/providers/", "site/models/", "site/local-model/"]
    calls = {
        "GET": [*lists, "site/presets/", provider, model, f"{provider}offers/"],
        "POST": [*lists, f"{provider}test/", "site/local-model/stop/"],
        "PATCH": [provider, model],
        "DELETE": [provider, model, "site/local-model/"],
    }
    answers = {as_member.generic(verb, path).status_code for verb in calls for path in calls[verb]}
    assert answers == {403}


def test_a_key_is_encrypted_at_rest_and_never_shown(as_admin):
    provider = add_provider(as_admin, api_key=f" {KEY}\n")
    assert Provider.objects.get().api_key == KEY
    with connection.cursor() as cursor:
        cursor.execute("SELECT row::text FROM providers_provider row")
        assert KEY not in cursor.fetchone()[0]
    shown = as_admin.patch(f"site/providers/{provider}/", {"name": "Ours"})
    assert shown.json()["has_key"]
    assert KEY not in shown.text + as_admin.get("site/providers/").text


def test_a_key_whose_secret_was_lost_can_be_entered_again(as_admin, monkeypatch, caplog):
    provider = f"site/providers/{add_provider(as_admin, api_key=KEY)}/"
    another = Fernet(Fernet.generate_key())
    monkeypatch.setattr("core.encryption._cipher", lambda: another)
    assert not as_admin.get(provider).json()["has_key"]
    assert "secrets/encryption" in caplog.text
    as_admin.patch(provider, {"api_key": KEY})
    assert Provider.objects.get().api_key == KEY


def test_a_key_in_the_environment_is_offered_unseen_for_its_own_address(as_admin, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    presets = as_admin.get("site/presets/")
    assert [p["id"] for p in presets.json()["results"] if p["key_found"]] == ["anthropic"]
    assert KEY not in presets.text

    wish = {"preset": "anthropic", "key_from_environment": True}
    elsewhere = as_admin.post("site/providers/", wish | {"base_url": "https://one.example"})
    assert elsewhere.json()["code"] == "key_needed"
    as_admin.post("site/providers/", wish)
    assert Provider.objects.values_list("base_url", "api_key").get() == (
        "https://api.anthropic.com",
        KEY,
    )


def test_a_saved_key_does_not_follow_the_address_to_another_server(as_admin):
    path = f"site/providers/{add_provider(as_admin, api_key=KEY)}/"
    assert as_admin.patch(path, {"base_url": "http://one.example/v2"}).json()["has_key"]
    moved = {"base_url": "http://two.example/v1"}
    assert as_admin.patch(path, moved).json()["code"] == "key_needed"
    assert not as_admin.patch(path, moved | {"api_key": ""}).json()["has_key"]


@pytest.mark.parametrize(
    ("preset", "typed", "stored"),
    [
        ("other", " http://gpu_box:8000/v1/chat/completions/ ", "http://gpu_box:8000/v1"),
        ("anthropic", "https://one.example/v1/messages", "https://one.example"),
        ("ollama", "", "http://localhost:11434/v1"),
    ],
)
def test_usual_slips_in_an_address_are_forgiven(as_admin, preset, typed, stored):
    add_provider(as_admin, preset=preset, base_url=typed)
    assert Provider.objects.get().base_url == stored


@pytest.mark.parametrize(
    "address",
    ["", "ftp://one.example", "http://", "http://a:port", "http://[", "http://me:pw@one.example"],
)
def test_an_unusable_address_is_refused(as_admin, address):
    response = as_admin.post("site/providers/", {"preset": "other", "base_url": address})
    assert (response.status_code, response.json()["code"]) == (400, "invalid_address")


def test_a_key_with_a_stray_character_is_refused(as_admin):
    response = as_admin.post("site/providers/", {"preset": "openai", "api_key": "sk-abc…"})
    assert response.json()["code"] == "invalid_key"


def test_a_repeated_call_adds_one_provider(as_admin):
    for _ in range(2):
        as_admin.post("site/providers/", {"preset": "ollama"}, headers={"Idempotency-Key": "k"})
    assert Provider.objects.count() == 1


def test_routes_are_tried_in_the_order_given(as_admin):
    one, two = add_provider(as_admin), add_provider(as_admin)
    path = f"site/models/{add_model(as_admin, one, 'm')}/"
    routes = [{"provider": two, "name": "maker/m"}, {"provider": one, "name": "m"}]
    changed = as_admin.patch(path, {"routes": routes, "window": 9000, "input_price": 1.5})
    assert changed.json()["routes"] == routes
    tried = [(e.provider_id, e.model, e.window, e.input_price) for e in endpoints("m")]
    assert tried == [(two, "maker/m", 9000, 1.5), (one, "m", 9000, 1.5)]


def test_a_refused_change_to_a_model_changes_nothing(as_admin):
    route = {"provider": add_provider(as_admin), "name": "m"}
    path = f"site/models/{add_model(as_admin, route['provider'], 'm')}/"
    before = as_admin.get(path).json()
    for mistake in (
        {"routes": []},
        {"routes": [route, route]},
        {"routes": [{"provider": "nonsense", "name": "m"}]},
        {"routes": [{"name": "m"}]},
        {"window": 1},
        {"output_price": -1},
    ):
        assert as_admin.patch(path, mistake | {"label": "New"}).status_code == 400, mistake
    assert as_admin.get(path).json() == before


def test_there_is_always_one_default(as_admin):
    provider = add_provider(as_admin)
    _, second, _ = (add_model(as_admin, provider, name) for name in "abc")
    as_admin.patch(f"site/models/{second}/", {"default": True})
    assert choose_model().name == "b"
    as_admin.delete(f"site/models/{second}/")
    assert [m["default"] for m in as_admin.get("site/models/").json()["results"]] == [True, False]


def test_removing_a_provider_removes_the_models_that_only_it_served(as_admin):
    going, staying = add_provider(as_admin), add_provider(as_admin)
    for provider, name in [(going, "alone"), (going, "shared"), (staying, "shared")]:
        add_model(as_admin, provider, name)
    assert as_admin.delete(f"site/providers/{going}/").status_code == 204
    assert [m["name"] for m in as_admin.get("site/models/").json()["results"]] == ["shared"]
