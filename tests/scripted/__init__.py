"""A model server that says what a test tells it to, and refuses what real providers refuse.

A script is text for a user message. The newest one drives the reply: step N plays when N
assistant messages follow it, and past its end the model says "ok".

    text = script({"think": "Look first.", "calls": [call("bash", command="ls")]}, "Two files.")

`Step` lists what a step can hold, and `Scripted` what the `scripted` fixture offers.
"""

from tests.scripted.server import Received, Scripted
from tests.scripted.steps import Step, call, script, words

__all__ = ["Received", "Scripted", "Step", "call", "script", "words"]
