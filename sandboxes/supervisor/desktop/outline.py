"""Writes a page's accessibility tree as compact text, with a number for each thing to act on."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sandboxes.supervisor.protocol import Message

CONTROLS = {
    *("button", "link", "textbox", "searchbox", "combobox", "listbox", "option", "checkbox"),
    *("radio", "switch", "slider", "spinbutton", "tab", "treeitem", "DisclosureTriangle"),
    *("menuitem", "menuitemcheckbox", "menuitemradio", "Date", "DateTime", "InputTime"),
}
CONTAINERS = {"listbox", "treeitem"}  # Controls that have controls in them.
INLINE = {"strong", "emphasis", "code", "mark", "time", "superscript", "subscript", "LabelText"}
CELLS = {"cell", "gridcell", "columnheader", "rowheader"}
STATES = ("checked", "selected", "expanded", "pressed", "disabled", "required")
MAX_NAME, MAX_VALUE, MAX_OPTIONS = 200, 500, 40


class Outline:
    """`nodes` are by id. `refer` numbers a node, given what it is called."""

    def __init__(self, nodes: dict[str, Message], refer: Callable[[int, str], int]) -> None:
        self._nodes, self._refer = nodes, refer
        self.texts: list[tuple[str, int]] = []  # Plain text can be clicked by its words.

    def write(self, root: Message) -> str:
        lines = (re.sub(r"[^\S\n]+", " ", line).strip(" |") for line in self._of(root).split("\n"))
        return "\n".join(line for line in lines if line.strip("-# "))

    def _of(self, node: Message) -> str:
        role, name = _field(node, "role"), _field(node, "name")
        if node.get("ignored"):
            return f"\n{self._inside(node)}\n"
        if role == "StaticText":
            if "backendDOMNodeId" in node:
                self.texts.append((name.strip(), node["backendDOMNodeId"]))
            return name
        if role in CONTROLS or (role != "RootWebArea" and _is_editor(node)):
            rest = f"\n{self._inside(node)}\n" if role in CONTAINERS else ""
            return f" {self._control(node, role if role in CONTROLS else 'textbox')} {rest}"
        if role == "image":
            return f" (image: {_short(name, MAX_NAME)}) " if name else ""
        inside = self._inside(node)
        if role == "heading":
            return f"\n{'#' * int(_properties(node).get('level', 2))} {' '.join(inside.split())}\n"
        if role in CELLS:
            return f"{' '.join(inside.split())} | "
        if role == "listitem":
            return f"\n- {inside.strip()}\n"
        if role in ("dialog", "alertdialog"):
            return f"\n(dialog {name})\n{inside}\n(end of dialog)\n"
        return "" if role == "ListMarker" else inside if role in INLINE else f"\n{inside}\n"

    def _inside(self, node: Message) -> str:
        return "".join([self._of(child) for child in self._children(node)])

    def _control(self, node: Message, role: str) -> str:
        name, value = _short(_field(node, "name"), MAX_NAME), _field(node, "value")
        properties = _properties(node)
        called = f'{role} "{name}"' if name else role
        words = [str(self._refer(node.get("backendDOMNodeId", 0), called)), called]
        if value:
            words.append(f'= "{_short(value, MAX_VALUE)}"')
        words += [state for state in STATES if properties.get(state) in (True, "true")]
        if role == "combobox" and (options := list(self._options(node))):
            more = ", …" if len(options) > MAX_OPTIONS else ""
            words.append(f"options: {', '.join(options[:MAX_OPTIONS])}{more}")
        return f"[{' '.join(words)}]"

    def _options(self, node: Message) -> Iterator[str]:
        for child in self._children(node):
            if _field(child, "role") in ("option", "MenuListOption"):
                yield _short(_field(child, "name"), MAX_NAME)
            else:
                yield from self._options(child)

    def _children(self, node: Message) -> list[Message]:
        return [self._nodes[id] for id in node.get("childIds", []) if id in self._nodes]


def _field(node: Message, name: str) -> str:
    return str(node.get(name, {}).get("value", ""))


def _properties(node: Message) -> dict[str, Any]:
    return {each["name"]: each["value"].get("value") for each in node.get("properties", [])}


def _is_editor(node: Message) -> bool:
    properties = _properties(node)
    return bool(properties.get("editable") and properties.get("focusable"))


def _short(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[:limit]}…"
