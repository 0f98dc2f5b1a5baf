"""Providers, models and usage in Django admin."""

from uuid import uuid4

import pytest

from providers.actions import add_model, add_provider
from providers.models import LocalModel, Model, Provider, Usage
from providers.presets import BY_ID
from providers.routing import choose_model

KEY = "sk-made-up-for-tests"
FORM = {"name": "Ours", "kind": "openai-compatible", "base_url": "http://one.example/v1/"}


@pytest.fixture
def pages(client, site_admin):
    client.force_login(site_admin)
    return client


@pytest.fixture
def provider(db):
    return add_provider(preset=BY_ID["other"], base_url=FORM["base_url"], api_key=KEY)


def test_a_key_can_be_set_and_kept_but_not_read(pages):
    pages.post("/admin/providers/provider/add/", FORM | {"new_key": KEY})
    page = f"/admin/providers/provider/{Provider.objects.get().pk}/change/"
    assert pages.post(page, FORM | {"name": "Renamed"}).status_code == 302
    assert Provider.objects.values_list("name", "api_key").get() == ("Renamed", KEY)
    assert KEY not in pages.get(page).text + pages.get("/admin/providers/provider/").text


def test_the_rule_on_moving_a_key_holds_here_too(pages, provider):
    moved = FORM | {"base_url": "http://two.example/v1"}
    response = pages.post(f"/admin/providers/provider/{provider.pk}/change/", moved)
    assert "never sent to another server" in response.text


def test_the_local_models_provider_is_read_only(pages, provider):
    LocalModel.objects.create(provider=provider, status=LocalModel.Status.READY)
    page = f"/admin/providers/provider/{provider.pk}/"
    assert pages.get(f"{page}change/").status_code == 200
    assert pages.post(f"{page}delete/", {"post": "yes"}).status_code == 403


def test_a_model_is_added_with_its_routes_and_can_take_the_default(pages, provider):
    add_model(provider=provider, name="old", window=8000)
    form = {"name": "new", "label": "New", "window": 8000, "make_default": "on"}
    form |= {"routes-INITIAL_FORMS": 0, "routes-TOTAL_FORMS": 0}
    assert pages.post("/admin/providers/model/add/", form).status_code == 200
    route = {"routes-0-provider": provider.pk, "routes-0-name": "new", "routes-0-order": 0}
    pages.post("/admin/providers/model/add/", form | route | {"routes-TOTAL_FORMS": 1})
    assert choose_model().name == "new"


def test_deleting_a_provider_takes_its_models(pages, provider):
    add_model(provider=provider, name="m", window=8000)
    pages.post(f"/admin/providers/provider/{provider.pk}/delete/", {"post": "yes"})
    assert not Model.objects.exists()


def test_the_ledger_is_searched_by_run_and_cannot_be_changed(pages):
    ids = {"person_id": uuid4(), "workspace_id": uuid4(), "purpose": "reply"}
    wanted, _ = (
        Usage.objects.create(run_id=uuid4(), input=1, cached=0, output=1, **ids) for _ in range(2)
    )
    found = pages.get("/admin/providers/usage/", {"q": str(wanted.run_id)})
    assert list(found.context["cl"].result_list) == [wanted]
    for action in ("add", f"{wanted.pk}/change", f"{wanted.pk}/delete"):
        assert pages.post(f"/admin/providers/usage/{action}/", {"post": "yes"}).status_code == 403
