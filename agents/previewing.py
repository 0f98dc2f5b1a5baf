"""Tells the agent how a person gets to see the app that it runs."""

from agents.offers import Offer, Setting

INSTRUCTIONS = """\
To show a web app, run its server with `background` and a long `timeout`: the person's Preview \
tab finds the port. Their browser cannot open localhost links, so reach a second server through \
the first one's proxy. "This page" is the address in a message's note."""


def offer(setting: Setting) -> Offer | None:
    shows = setting.sandbox and not (setting.read_only or setting.subagent)
    return Offer(INSTRUCTIONS) if shows else None
