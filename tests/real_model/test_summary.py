"""With a real model, a conversation passes its window, is summarised and goes on."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]
WINDOW = 4096  # Half of the model's own, because a CPU is slow to fill it.
NOTE = "The harbour crew moved the green crates to the north shed before the rain came. "
TOKENS_IN_NOTE = 16  # Or more.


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

    for day in range(5):
        say(f"Log of day {day}: {NOTE * (window // 5 // TOKENS_IN_NOTE)} Just say OK.")
    assert "Paris" in say("What is the capital of France?")
    state = real_site.curl(conversation)
    summaries = [e for e in state["entries"] if (e["kind"], e["status"]) == ("summary", "done")]
    print(window, state["memory"], [summary["text"] for summary in summaries])
    assert summaries
    assert 0 < state["memory"]["tokens"] < window
