"""Reads the active tab for the model, and remembers which element each number stands for."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sandboxes.supervisor.desktop.browser import Browser, Tab
from sandboxes.supervisor.desktop.devtools import DevToolsError
from sandboxes.supervisor.desktop.outline import Outline
from sandboxes.supervisor.protocol import Message, RefusedError

MAX_FRAMES, MAX_REFERENCES, MAX_TABS = 20, 100_000, 20
GONE = "That element is not on the page now. Read the page for fresh numbers."


class Element(NamedTuple):
    document: str
    node: int
    called: str
    url: str


class Pages:
    """A number is never used twice, so an old one cannot hit something on a later page."""

    def __init__(self) -> None:
        self.elements: dict[int, Element] = {}
        self._numbers: dict[Element, int] = {}
        self._last = 0

    async def report(self, browser: Browser, *, offset: int, room: int) -> str:
        if (tab := browser.active) is None:
            return "No tab is open."
        text = "" if tab.dialog else (await self._outline(browser, tab))[0]
        await browser.refresh()
        head = "\n".join(_heading(browser, tab))
        browser.news.clear()
        if tab.dialog:
            return head
        end = offset + max(room - len(head), room // 2)
        if end >= len(text):
            return f"{head}\n\n{text[offset:] or '[No text]'}"
        end = text.rfind("\n", (offset + end) // 2, end) + 1 or end
        more = f"[{len(text) - end:,} more characters. Use browser_read with offset={end}.]"
        return f"{head}\n\n{text[offset:end].rstrip()}\n{more}"

    async def shows(self, browser: Browser, text: str) -> bool:
        tab = browser.active
        return tab is None or text.casefold() in (await self._outline(browser, tab))[0].casefold()

    async def find(self, browser: Browser, request: Message) -> int:
        """Return the node that has the request's number, or else its text."""
        if number := request.get("ref"):
            element = self.elements.get(number)
            if element is None or element.document != await _document(browser):
                raise RefusedError(GONE)
            return element.node
        texts = (await self._outline(browser, browser.active))[1].texts if browser.active else []
        found = [node for text, node in texts if text == request["text"].strip()]
        if len(found) != 1:
            raise RefusedError(f"{len(found)} pieces of plain text match exactly. Use a `ref`.")
        return found[0]

    async def _outline(self, browser: Browser, tab: Tab) -> tuple[str, Outline]:
        document = await _document(browser)
        nodes = (await browser.ask("Accessibility.getFullAXTree"))["nodes"]
        frames = 0
        for node in nodes:  # The list grows, so frames within frames are read too.
            if (
                node.get("role", {}).get("value") == "Iframe"
                and (frames := frames + 1) <= MAX_FRAMES
            ):
                with suppress(DevToolsError, LookupError):
                    nodes += await _graft(browser, node)
        if len(self.elements) > MAX_REFERENCES:
            self.elements, self._numbers = {}, {}
        refer = partial(self._refer, document, tab.url)
        outline = Outline({node["nodeId"]: node for node in nodes}, refer)
        return outline.write(nodes[0]) if nodes else "", outline

    def _refer(self, document: str, url: str, node: int, called: str) -> int:
        if (element := Element(document, node, called, url)) not in self._numbers:
            self._numbers[element] = self._last = self._last + 1
            self.elements[self._last] = element
        return self._numbers[element]


async def _document(browser: Browser) -> str:
    return str((await browser.ask("Page.getFrameTree"))["frameTree"]["frame"]["loaderId"])


async def _graft(browser: Browser, holder: Message) -> list[Message]:
    """Return a frame's nodes, as the children of the element that holds it."""
    described = await browser.ask("DOM.describeNode", backendNodeId=holder["backendDOMNodeId"])
    frame = described["node"]["frameId"]
    nodes: list[Message] = (await browser.ask("Accessibility.getFullAXTree", frameId=frame))[
        "nodes"
    ]
    for node in nodes:
        node["nodeId"] = frame + node["nodeId"]
        node["childIds"] = [frame + child for child in node.get("childIds", [])]
    holder["childIds"] = [nodes[0]["nodeId"]]
    return nodes


def _heading(browser: Browser, tab: Tab) -> list[str]:
    lines = [f"[{sentence}]" for sentence in browser.news]
    lines += [f"[Still downloading {name}.]" for name in browser.downloads.under_way.values()]
    if len(browser.tabs) > 1:
        listed = (
            f"{number}. {each.title[:40]}{' (active)' * (each is tab)}"
            for number, each in enumerate(browser.tabs[:MAX_TABS], 1)
        )
        lines.append(f"Tabs: {'; '.join(listed)}")
    lines.append(f"Page: {tab.title[:200]} <{tab.url[:500]}>{' (still loading)' * tab.loading}")
    if tab.dialog:
        kind, message = tab.dialog["type"], tab.dialog["message"][:1000]
        lines.append(f'A dialog ({kind}) is open: "{message}". Use `accept` or `dismiss`.')
    return lines
