"""With a real model, a conversation passes its window, is summarised and goes on."""

import pytest
from django.conf import settings

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]
WINDOW = 4096  # Half of the model's own, because a CPU is slow to fill it.
DOCUMENTS = ("architecture.md", "sandbox.md", "user-guide.md", "install.md")
PARTS, PART_CHARACTERS = 5, 3600  # A token is about four characters.


@pytest.fixture
def window(real_site):
    def set_window(tokens):
        change = f"from providers.models import Model; Model.objects.update(window={tokens})"
        real_site.stack.manage("shell", "-c", change)

    own = real_site.curl("models/")["results"][0]["window"]
    set_window(WINDOW)
    yield WINDOW
    set_window(own)


def test_a_conversation_outlives_the_window(real_site, window):
    conversation = real_site.new_conversation()

    def say(text):
        sent = real_site.curl(f"{conversation}messages/", {"text": text})
        run = real_site.settled_run(sent["run"])
        # A tiny model may ramble until it is cut off.
        assert run["status"] == "completed" or run["error"]["code"] == "output_limit", run
        return run["text"]

    text = " ".join((settings.ROOT / "docs" / name).read_text() for name in DOCUMENTS)
    assert len(text) >= PARTS * PART_CHARACTERS > 4 * window
    for start in range(0, PARTS * PART_CHARACTERS, PART_CHARACTERS):
        say(f"{text[start : start + PART_CHARACTERS]}\n\nIs that text in English? Say yes or no.")
    answer = say("What is the capital of France?")
    assert answer
    state = real_site.curl(conversation)
    summaries = [e for e in state["entries"] if (e["kind"], e["status"]) == ("summary", "done")]
    print(answer, state["memory"], [summary["text"][:300] for summary in summaries])
    assert summaries
    assert 0 < state["memory"]["tokens"] < window
