"""Setting the search and image services up."""

import pytest
from django.db import connection

from tests.agents.web.outside import KEY
from workspaces.models import AuditRecord

SEARCH, IMAGES = "site/services/search/", "site/services/images/"


def trial(admin, path, **fields):
    admin.do("PUT", path, fields)
    status, answer = admin.ask("POST", f"{path}test/")
    return status, answer["message"]


def test_a_test_passes_or_names_the_cause(admin, outside):
    searxng = {"api": "searxng", "base_url": f"{outside.url}/searxng/search/"}
    tavily = {"api": "tavily", "base_url": f"{outside.url}/tavily"}
    images = {"base_url": f"{outside.url}/v1"}
    assert admin.ask("POST", f"{SEARCH}test/")[0] == 409
    for path, fields in ((SEARCH, searxng), (IMAGES, images)):
        assert "Private hosts" in trial(admin, path, **fields)[1]
    assert outside.requests == []

    admin.post("site/private-hosts/", host=outside.host)
    assert trial(admin, SEARCH, **searxng) == (200, "SearXNG works. Results for “weather”: 3.")
    outside.formats = ["html"]
    assert "search.formats" in trial(admin, SEARCH, **searxng)[1]
    assert "status 404" in trial(admin, SEARCH, api="searxng", base_url=outside.url)[1]
    assert trial(admin, SEARCH, **tavily, api_key=KEY)[0] == 200
    assert trial(admin, SEARCH, **tavily)[0] == 200
    for path, fields in ((SEARCH, tavily), (IMAGES, images)):
        status, cause = trial(admin, path, **fields, api_key="wrong-key")
        assert (status, "refused the API key" in cause, "wrong-key" in cause) == (424, True, False)
    assert trial(admin, IMAGES, **images, api_key=KEY)[1].endswith("an image, for $0.0301.")
    assert trial(admin, IMAGES, **images, output_price=10)[1].endswith("for $0.0101.")
    assert "status 400" in trial(admin, IMAGES, **images, model="dall-e-3")[1]


def test_a_key_is_encrypted_never_shown_and_never_moved(admin, outside):
    admin.do("PUT", IMAGES, {"base_url": f"{outside.url}/v1", "api_key": KEY})
    for path, fields, code in [
        (IMAGES, {"base_url": "http://elsewhere.test/v1"}, "key_needed"),
        (SEARCH, {"api": "tavily"}, "key_needed"),
        (SEARCH, {"api": "searxng"}, "invalid_address"),
        (SEARCH, {"api": "searxng", "base_url": "ftp://search.test"}, "invalid_address"),
        (SEARCH, {"api": "openai"}, "invalid"),
    ]:
        assert admin.ask("PUT", path, fields)[1]["code"] == code
    shown = admin.get("site/services/")
    assert (shown["search"], shown["images"]["has_key"]) == (None, True)
    with connection.cursor() as cursor:
        cursor.execute("SELECT api_key FROM agents_service")
        stored = cursor.fetchall()
    admin.do("DELETE", IMAGES)
    audited = list(AuditRecord.objects.order_by("created_at").values_list("details", flat=True))
    assert [each["change"] for each in audited] == ["added", "removed"]
    assert KEY not in str([shown, stored, audited])


@pytest.mark.usefixtures("worker")
def test_tools_are_offered_only_while_set_up(admin, person, outside, scripted):
    def offered(path=None, **fields):
        if path:
            admin.do("PUT", path, {"base_url": outside.url, **fields})
        person.talk(person.start(), "Hello.")
        names = {tool["function"]["name"] for tool in scripted.turn_requests[-1].body["tools"]}
        return names & {"web_search", "read_page", "generate_image"}

    assert offered() == set()
    assert offered(SEARCH, api="searxng") == {"web_search", "read_page"}
    assert offered(SEARCH, api="searxng", reads_pages=False) == {"web_search"}
    admin.do("PUT", IMAGES, {"base_url": outside.url})
    assert offered(SEARCH, api="searxng", enabled=False) == {"generate_image"}
