"""Offers the agent prior work."""

from typing import Any

from agents.offers import Offer, Setting
from agents.tools.prior import artifacts, conversations
from agents.tools.tool import Tool

TOOLS: list[Tool[Any]] = [conversations.SEARCH, conversations.READ, artifacts.LIST, artifacts.READ]


def offer(setting: Setting) -> Offer:
    return Offer(tools=[tool.spec for tool in TOOLS])
