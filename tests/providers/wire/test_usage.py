import pytest

from providers.estimate import estimate, estimate_request
from providers.exchange import Replied, Result, Said
from tests.providers.wire.asking import ask, endpoint, every_protocol, playing, request


@every_protocol
async def test_the_endpoints_prices_give_the_cost(scripted, provider):
    where = endpoint(scripted, provider, input_price=2, cached_price=0.5, output_price=10)
    tokens = (await ask(where, playing({"words": 7, "cached": 10}))).tokens
    assert (tokens["cached"], tokens["output"]) == (10, 7)
    assert tokens["cost"] == pytest.approx(((tokens["input"] - 10) * 2 + 5 + 70) / 1e6)


async def test_a_price_left_empty_is_the_list_price(scripted):
    async def cost(**prices):
        answer = await ask(endpoint(scripted, "sonnet", **prices), playing({"words": 7}))
        return answer.tokens["cost"]

    reading, writing = await cost(output_price=0), await cost(input_price=0)
    assert min(reading, writing) > 0
    assert reading + writing == pytest.approx(await cost())


@pytest.mark.parametrize("provider", ["sonnet", "responses", "deepseek", "kimi", "glm"])
async def test_a_vendors_model_has_its_list_price(scripted, provider):
    assert (await ask(endpoint(scripted, provider), playing("Hi."))).tokens["cost"] > 0


@pytest.mark.parametrize(("dialect", "model"), [("vllm", "deepseek-v4-pro"), ("", "mistral-7b")])
async def test_a_model_served_at_home_has_no_price(scripted, dialect, model):
    where = endpoint(scripted, dialect=dialect, model=model)
    assert (await ask(where, request(Said("Hi.")))).tokens["cost"] is None


async def test_running_totals_are_not_summed(scripted):
    answer = await ask(endpoint(scripted), playing({"words": 9, "quirks": ["cumulative_usage"]}))
    assert answer.tokens["output"] == 9


async def test_missing_usage_is_estimated(scripted):
    what = playing({"text": "Some words.", "quirks": ["no_usage"]})
    tokens = (await ask(endpoint(scripted), what)).tokens
    assert (tokens["input"], tokens["output"]) == (estimate_request(what), estimate("Some words."))


@pytest.mark.parametrize(
    ("text", "at_least"),
    [
        # As SmolLM2's tokenizer counts them.
        ("The quick brown fox jumps over the lazy dog.", 10),
        ("今天的天气非常好我们去公园散步", 30),
        ("Сегодня очень хорошая погода", 22),
        ("20270103153132", 14),
        ("f5b16522-4a58-b791-df6a-f1d8303e61cd", 34),
        ("iAQtk3DamhDJtCcLmlDtTPV5oNDR64jMQJuvpppen4i1YEtQ", 37),
    ],
)
def test_estimates_err_high_but_not_wildly(text, at_least):
    assert at_least <= estimate(text) <= at_least * 1.5


def test_a_requests_estimate_counts_results():
    blocks = [{"type": "call", "name": "bash", "text": "{}"}]
    bare, answered = (Replied(blocks, [Result(text)]) for text in ("", "7" * 500))
    assert estimate_request(request(answered)) - estimate_request(request(bare)) == 500
