import pytest
from pydantic import ValidationError

from agents.tools import CORE, TOOLS


def test_the_tools_have_their_published_names_and_arguments():
    specs = [tool.spec for tool in CORE]

    assert [(spec.name, spec.parameters["required"]) for spec in specs] == [
        ("bash", ["command"]),
        ("read", ["path"]),
        ("write", ["path", "content"]),
        ("edit", ["path", "old", "new"]),
        ("glob", ["pattern"]),
        ("grep", ["pattern"]),
        ("task", ["number"]),
        ("present", ["path"]),
        ("ask", ["questions"]),
        ("reread", []),
    ]
    assert not any(word in str(specs) for word in ("'title': '", "anyOf", "$ref"))


def test_exactly_the_tools_that_change_something_are_proposed():
    assert [tool.name for tool in CORE if tool.propose] == ["bash", "write", "edit"]


def test_null_means_that_an_argument_is_left_out():
    arguments = TOOLS["bash"].arguments.model_validate_json('{"command": "ls", "timeout": null}')

    assert arguments.timeout == 120


@pytest.mark.parametrize(
    "given", [r'{"command": "a\u0000"}', '{"command": "ls", "cwd": "a"}', '{"command": null}', "[]"]
)
def test_arguments_that_cannot_be_honoured_are_invalid(given):
    with pytest.raises(ValidationError):
        TOOLS["bash"].arguments.model_validate_json(given)


@pytest.mark.parametrize("limit", [1, 10, 100, 1000])
async def test_no_result_is_empty_or_over_the_limit(agent, limit):
    name = "n" * 200
    uses = [
        ("write", {"path": name, "content": "报告 line\n" * 1000}),
        ("bash", {"command": f"cat {name}; exit 1"}),
        ("read", {"path": name}),
        ("edit", {"path": name, "old": "line", "new": "x"}),
        ("glob", {"pattern": "*"}),
        ("grep", {"pattern": "line"}),
    ]

    for tool, arguments in uses:
        assert 0 < len((await agent.use(tool, agent.call(limit), **arguments)).text) <= limit
