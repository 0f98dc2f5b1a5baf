"""What the agent can do in the active tab. Clicks and keys are real input, as a person's are."""

import asyncio
import base64
from pathlib import Path
from typing import Any

from sandboxes.supervisor.desktop.browser import Browser, Tab, until
from sandboxes.supervisor.desktop.devtools import DevToolsError
from sandboxes.supervisor.desktop.downloads import unused
from sandboxes.supervisor.desktop.keys import key_event
from sandboxes.supervisor.desktop.pages import GONE, Pages
from sandboxes.supervisor.desktop.screen import HEIGHT, WIDTH
from sandboxes.supervisor.protocol import WORKSPACE, Message, RefusedError

WAIT_SECONDS = 15
LEFT = {"button": "left", "clickCount": 1}
SCROLLS = {"down": (0, 640), "up": (0, -640), "right": (640, 0), "left": (-640, 0)}
# Each of these runs with an element as `this`, and returns what is wrong, if anything.
UNCOVERED = """function () {
  const element = this.nodeType === Node.TEXT_NODE ? this.parentElement : this;
  const range = this.ownerDocument.createRange();
  range.selectNode(this);
  const box = [...range.getClientRects()].find((each) => each.width && each.height);
  const top = box && element.getRootNode().elementFromPoint(
    box.x + box.width / 2, box.y + box.height / 2);
  if (!top || element.contains(top) || top.contains(element)) return;
  if (top.closest("label")?.control === element) return;
  return `It is covered by <${top.localName}> "${(top.innerText ?? "").slice(0, 80)}".`;
}"""
READY_TO_TYPE = """function (text) {
  if (this.disabled || this.readOnly) return "That field cannot be changed.";
  if (!this.isContentEditable && !this.select) return "That is not a field for text.";
  this.focus();
  if (/^(date|time|datetime-local|month|week|range|color)$/.test(this.type)) {
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(this, text);
    for (const name of ["input", "change"]) this.dispatchEvent(new Event(name, {bubbles: true}));
    return this.value === text ? true : `That is not a value for a ${this.type} field.`;
  }
  if (this.select) this.select();
  else this.ownerDocument.getSelection().selectAllChildren(this);
}"""
CHOOSE = """function (text) {
  if (!this.options) return "That is not a <select>. Click it, then click the option.";
  const option = [...this.options].find((each) => [each.label.trim(), each.value].includes(text));
  if (!option || option.disabled || this.disabled) return "It has no such option to choose.";
  option.selected = true;
  for (const name of ["input", "change"]) this.dispatchEvent(new Event(name, {bubbles: true}));
}"""


class Action:
    """One request. The public methods are the actions, by name."""

    def __init__(self, browser: Browser, pages: Pages, request: Message) -> None:
        self._browser, self._pages, self._request = browser, pages, request
        self._text: str = request.get("text", "")

    async def read(self) -> None:
        for _ in range(WAIT_SECONDS * 2):
            if not self._text or await self._pages.shows(self._browser, self._text):
                return
            await asyncio.sleep(0.5)
        self._browser.news.append(f"The text did not appear in {WAIT_SECONDS} seconds.")

    async def open(self) -> None:
        result = await self._browser.ask("Page.navigate", url=self._request["url"])
        if (error := result.get("errorText")) and not result.get("isDownload"):
            raise RefusedError(f"The page did not load ({error}).")
        await self._browser.ask("Page.bringToFront")

    async def new_tab(self) -> None:
        known = self._browser.active
        await self._browser.devtools.ask("", "Target.createTarget", url="about:blank")
        await until(lambda: self._browser.active is not known, WAIT_SECONDS)
        await self.open()

    async def switch_tab(self) -> None:
        self._browser.activate(self._tab())

    async def close_tab(self) -> None:
        tab = self._tab()
        if len(self._browser.tabs) == 1:  # Chromium would end with its last tab.
            await self._browser.ask("Page.navigate", url="about:blank")
            return
        await self._browser.devtools.ask("", "Target.closeTarget", targetId=tab.id)
        await until(lambda: tab not in self._browser.tabs, WAIT_SECONDS)
        if self._browser.active:
            self._browser.activate(self._browser.active)

    async def back(self) -> None:
        history = await self._browser.ask("Page.getNavigationHistory")
        if not history["currentIndex"]:
            raise RefusedError("This tab has no earlier page.")
        earlier = history["entries"][history["currentIndex"] - 1]
        await self._browser.ask("Page.navigateToHistoryEntry", entryId=earlier["id"])

    async def hover(self) -> Message:
        node = await self._node()
        try:
            await self._browser.ask("DOM.scrollIntoViewIfNeeded", backendNodeId=node)
            quad = (await self._browser.ask("DOM.getContentQuads", backendNodeId=node))["quads"][0]
        except (DevToolsError, IndexError):
            raise RefusedError(GONE) from None
        await self._call(node, UNCOVERED)
        point = {"x": sum(quad[::2]) / 4, "y": sum(quad[1::2]) / 4}
        await self._mouse("mouseMoved", **point)
        return point

    async def click(self) -> None:
        point = await self.hover()
        await self._both("Input.dispatchMouseEvent", "mousePressed", "mouseReleased", point | LEFT)

    async def type(self) -> None:
        if not await self._call(await self._node(), READY_TO_TYPE):
            if self._text:
                await self._browser.ask("Input.insertText", text=self._text)
            else:
                await self._press("Delete")
        if self._request.get("submit"):
            await self._press("Enter")

    async def select(self) -> None:
        await self._call(await self._node(), CHOOSE)

    async def upload(self) -> None:
        if not (path := Path(self._request["path"])).is_file():
            raise RefusedError(f"{path} is not a file.")
        files = [str(WORKSPACE / path)]
        await self._browser.ask(
            "DOM.setFileInputFiles", files=files, backendNodeId=await self._node()
        )

    async def press(self) -> None:
        await self._press(self._text)

    async def scroll(self) -> None:
        if (step := SCROLLS.get(self._text or "down")) is None:
            raise RefusedError(f"`text` must be one of: {', '.join(SCROLLS)}.")
        point = await self.hover() if "ref" in self._request else {"x": WIDTH / 2, "y": HEIGHT / 2}
        await self._mouse("mouseWheel", deltaX=step[0], deltaY=step[1], **point)

    async def accept(self) -> None:
        await self._browser.ask("Page.handleJavaScriptDialog", accept=True, promptText=self._text)

    async def dismiss(self) -> None:
        await self._browser.ask("Page.handleJavaScriptDialog", accept=False)

    async def screenshot(self) -> str:
        picture = base64.b64decode((await self._browser.ask("Page.captureScreenshot"))["data"])
        path = Path(self._request.get("path") or unused(Path("screenshots/page.png")))
        await asyncio.to_thread(_save, path, picture)
        return f"Saved {path}."

    def _tab(self) -> Tab:
        tabs, number = self._browser.tabs, self._request.get("tab")
        if not number and self._browser.active:
            return self._browser.active
        if not number or number > len(tabs):
            raise RefusedError(f"There is no such tab. The last is {len(tabs)}.")
        return tabs[int(number) - 1]

    async def _node(self) -> int:
        return await self._pages.find(self._browser, self._request)

    async def _call(self, node: int, function: str) -> bool:
        try:
            element = (await self._browser.ask("DOM.resolveNode", backendNodeId=node))["object"]
        except DevToolsError:
            raise RefusedError(GONE) from None
        called = await self._browser.ask(
            "Runtime.callFunctionOn",
            objectId=element["objectId"],
            functionDeclaration=f"function (text) {{ return this.isConnected ? "
            f"({function}).call(this, text) : {GONE!r} }}",
            arguments=[{"value": self._text}],
        )
        if isinstance(said := called["result"].get("value"), str):
            raise RefusedError(said[:300])
        return bool(said)

    async def _mouse(self, kind: str, **fields: Any) -> None:
        await self._browser.ask("Input.dispatchMouseEvent", type=kind, **fields)

    async def _press(self, chord: str) -> None:
        await self._both("Input.dispatchKeyEvent", "keyDown", "keyUp", key_event(chord))

    async def _both(self, method: str, down: str, up: str, fields: Message) -> None:
        """Both go at once, so that nothing stays held down if the action is cut off."""
        if tab := self._browser.active:
            self._browser.devtools.tell(tab.session, method, type=down, **fields)
            await self._browser.ask(method, type=up, **fields)


def _save(path: Path, picture: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # Writing to a pipe would never end.
        path.write_bytes(picture)
    except OSError as error:
        raise RefusedError(f"{path} cannot be written: {error.strerror}.") from None
