"""A loopback server that stands in for SearXNG, Tavily, OpenAI's Images API and a few sites.

SearXNG follows `search()` in its searx/webapp.py. Tavily follows its Python client. The Images API
takes the fields, and answers in the types, of the `openai` package.
"""

import asyncio
import base64
import gzip
import io
import threading
from contextlib import contextmanager

from aiohttp import web
from openai.types import ImageModel, ImagesResponse
from openai.types.image_generate_params import ImageGenerateParamsNonStreaming
from PIL import Image
from pydantic import TypeAdapter, ValidationError

KEY = "sk-stand-in-0123456789"
TITLES = {"tides": "How tides work", "moon_(orbit)": "The Moon's [orbit] <b>", "sun": "The Sun"}
ARTICLE = """<!doctype html><html><head><title>{title}</title><script>"track()"</script></head>
<body><nav><a href="/">Home</a></nav><article><h1>{title}</h1>
<p>The café by the harbour floods twice a day, since the Moon pulls the sea towards it and the
Earth turns beneath the bulge. Fishermen have kept <a href="tables">tide tables</a> for
centuries, and they still plan every trip around them.</p></article></body></html>"""
RETIRED = ("dall-e-2", "dall-e-3", "gpt-image-1")
TAVILY_FIELDS = {"query", "max_results", "time_range", "search_depth", "topic"}
IMAGE_REQUEST = TypeAdapter(ImageGenerateParamsNonStreaming)


class Outside:
    def __init__(self):
        self.requests, self.formats = [], ["html", "json"]
        self.files = {}  # By name, the keywords of a response.

    def page(self, name):
        return f"{self.url}/pages/{name}"

    def _results(self, query):
        if query.startswith("http"):
            return [{"url": query, "title": "An echo", "content": ""}]
        found = [
            {"url": self.page(name), "title": title, "content": f"About {name}.", "score": 1.0}
            for name, title in TITLES.items()
        ]
        return [*found, {"url": "javascript:void(0)", "title": "Not a page"}, {"url": None}]

    async def _searxng(self, request):
        form = await request.post()
        wanted, query = form.get("format", "html"), form.get("q", "")
        if wanted not in self.formats:
            raise web.HTTPForbidden
        if wanted != "json":
            return web.Response(text="<!doctype html>", content_type="text/html")
        if not query:
            return web.json_response({"error": "No query"}, status=400)
        if form.get("time_range", "day") not in ("day", "week", "month", "year"):
            return web.json_response({"error": "Invalid value for time_range"}, status=400)
        if any(word.startswith("!!") for word in query.split()):
            raise web.HTTPFound(self.page("bang"))
        down = [["duckduckgo", "Suspended: CAPTCHA"]] if query == "blocked" else []
        results = [] if down else self._results(query)
        return web.json_response({"query": query, "results": results, "unresponsive_engines": down})

    async def _tavily(self, request):
        def refuse(status, error):
            return web.json_response({"detail": {"error": error}}, status=status)

        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return refuse(401, "Unauthorized: missing or invalid API key.")
        body = await request.json()
        if set(body) - TAVILY_FIELDS or not 0 <= body.get("max_results", 5) <= 20:
            return refuse(400, "Invalid request.")
        if not 0 < len(body["query"]) <= 400:
            return refuse(400, "Query is too long. Max query length is 400 characters.")
        if body["query"] == "blocked":
            return refuse(432, "This request exceeds your plan's set usage limit.")
        return web.json_response({"query": body["query"], "results": self._results(body["query"])})

    async def _images(self, request):
        def refuse(status, message):
            error = {"message": message, "type": "invalid_request_error", "param": None}
            return web.json_response({"error": error}, status=status)

        if (sent := request.headers.get("Authorization")) != f"Bearer {KEY}":
            return refuse(401, f"Incorrect API key provided: {sent}")
        try:
            body = IMAGE_REQUEST.validate_python(await request.json(), extra="forbid")
            TypeAdapter(ImageModel).validate_python(body["model"])
        except ValidationError as error:
            return refuse(400, str(error))
        size = body.get("size", "1024x1024")
        legacy = body["model"] in RETIRED or {"response_format", "style"} & set(body)
        if legacy or size not in ("1024x1024", "1536x1024", "1024x1536"):
            return refuse(400, "Invalid value.")
        if "forbidden" in body["prompt"]:
            return refuse(400, "Your request was rejected by the safety system.")
        png = io.BytesIO()
        colour = (40, 110, 150 + len(body["prompt"]) % 100)
        Image.new("RGB", [int(side) for side in size.split("x")], colour).save(png, "png")
        usage = {"input_tokens": 20, "output_tokens": 1000, "total_tokens": 1020}
        usage["input_tokens_details"] = {"image_tokens": 0, "text_tokens": 20}
        data = [{"b64_json": base64.b64encode(png.getvalue()).decode()}]
        answer = ImagesResponse.model_validate({"created": 1, "data": data, "usage": usage})
        return web.json_response(answer.model_dump(exclude_none=True))

    async def _page(self, request):
        name = request.match_info["name"]
        if name in self.files:
            return web.Response(**self.files[name])
        if name == "stalls":
            await asyncio.Event().wait()
        if name not in TITLES:
            raise web.HTTPNotFound
        body = gzip.compress(ARTICLE.format(title=TITLES[name]).encode("cp1252"))
        headers = {"Content-Type": "text/html; charset=windows-1252", "Content-Encoding": "gzip"}
        return web.Response(body=body, headers=headers)

    @contextmanager
    def running(self):
        @web.middleware
        async def note(request, handler):
            self.requests.append(request.path_qs)
            return await handler(request)

        app = web.Application(middlewares=[note])
        app.router.add_post("/searxng/search", self._searxng)
        app.router.add_post("/tavily/search", self._tavily)
        app.router.add_post("/v1/images/generations", self._images)
        app.router.add_get("/pages/{name}", self._page)
        loop = asyncio.new_event_loop()
        runner = web.AppRunner(
            app, handler_cancellation=True, access_log=None, shutdown_timeout=0.1
        )
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()

        def run(coroutine):
            return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

        run(runner.setup())
        run(web.TCPSite(runner, "127.0.0.1", 0).start())
        self.host = f"127.0.0.1:{runner.addresses[0][1]}"
        self.url = f"http://{self.host}"
        try:
            yield self
        finally:
            run(runner.cleanup())
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
