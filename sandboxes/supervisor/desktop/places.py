"""Remembers the tab that each agent is in, since subagents and conversations share a browser."""

from sandboxes.supervisor.desktop.browser import Tab

MOST = 8


class Places:
    def __init__(self) -> None:
        self._tabs: dict[str, Tab] = {}  # By agent, the one that acted last at the end.

    def find(self, agent: str, tabs: list[Tab]) -> Tab | None:
        return tab if (tab := self._tabs.get(agent)) in tabs else None

    def leave(self, agent: str, tab: Tab) -> None:
        self._tabs.pop(agent, None)
        self._tabs[agent] = tab

    def is_anothers(self, agent: str, tab: Tab) -> bool:
        return any(each is tab for other, each in self._tabs.items() if other != agent)

    def vacate(self, tabs: list[Tab]) -> Tab | None:
        """If agents hold the most tabs that they may, free the one that has rested longest."""
        held = list(dict.fromkeys(tab for tab in reversed(self._tabs.values()) if tab in tabs))
        kept = held[: MOST - 1]
        self._tabs = {agent: tab for agent, tab in self._tabs.items() if tab in kept}
        return held[-1] if len(held) >= MOST else None
