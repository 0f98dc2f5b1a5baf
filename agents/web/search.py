"""Searches the web, through SearXNG or Tavily."""

import re
from typing import Any, Literal, NamedTuple

from agents.web.addresses import cleaned
from agents.web.fetching import Limits, ask, refusal_by, trouble
from agents.web.models import Service
from agents.web.services import Access
from agents.web.sources import source
from conversations.details import Source

LIMITS = Limits(seconds=20, megabytes=5)
MAX_QUERY = 400  # Tavily refuses longer ones.
MAX_RESULTS, MAX_SNIPPET = 8, 600
# To SearXNG, a word that starts with "!" picks an engine, or asks for a redirect.
BANGS = re.compile(r"(?<!\S)!+")
SEARXNG_REFUSALS = {
    403: "SearXNG refused to answer in JSON. Add json to search.formats in its settings.yml.",
    429: "SearXNG's limiter refused the search. Add this server to pass_ip in its limiter.toml.",
}

Period = Literal["any", "day", "month", "year"]


class Hit(NamedTuple):
    source: Source
    snippet: str


async def search(access: Access, query: str, period: Period = "any") -> list[Hit]:
    recent = {} if period == "any" else {"time_range": period}
    if access.service.api == Service.Api.SEARXNG:
        form = {"q": BANGS.sub("", query), "format": "json", **recent}
        status, body = await ask(access, "/search", LIMITS, data=form)
        if status in SEARXNG_REFUSALS:
            raise trouble(SEARXNG_REFUSALS[status])
    else:
        fields = {"query": query, "max_results": MAX_RESULTS, **recent}
        status, body = await ask(access, "/search", LIMITS, json=fields)
    if status != 200 or not isinstance(body, dict) or not isinstance(body.get("results"), list):
        raise refusal_by(access, status, body)
    hits = {hit.source["url"]: hit for hit in map(_hit, body["results"]) if hit}
    if not hits and isinstance(down := body.get("unresponsive_engines"), list) and down:
        causes = "; ".join(": ".join(map(str, each)) for each in down if isinstance(each, list))
        raise trouble(f"SearXNG found nothing, and these of its engines failed. {causes[:500]}")
    return list(hits.values())[:MAX_RESULTS]


def _hit(result: Any) -> Hit | None:
    if not isinstance(result, dict) or not (url := cleaned(str(result.get("url") or ""))):
        return None
    snippet = " ".join(str(result.get("content") or "")[:MAX_SNIPPET].split())
    return Hit(source(url, str(result.get("title") or "")), snippet)
