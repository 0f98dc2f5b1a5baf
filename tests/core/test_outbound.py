import httpx2
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from core.errors import RefusalError
from core.outbound import client


async def test_only_an_allowed_private_host_is_reached_even_by_a_redirect():
    asked = []

    async def answer(request):
        asked.append(request.url.port)
        if to := request.query.get("to"):
            raise web.HTTPFound(to)
        return web.Response(text=request.host)

    def app():
        made = web.Application()
        made.router.add_get("/", answer)
        return made

    async with TestServer(app()) as allowed, TestServer(app()) as other:
        name = f"localhost:{allowed.port}"
        async with client([name], follow_redirects=True) as http:
            assert (await http.get(f"http://{name}/")).text == name
            with pytest.raises(RefusalError, match="not a public address"):
                await http.get(f"http://{name}/", params={"to": str(other.make_url("/"))})
            with pytest.raises(httpx2.ConnectError, match="not the name of a host"):
                await http.get("http://no$such/")

    assert [f"localhost:{port}" for port in asked] == [name, name]
