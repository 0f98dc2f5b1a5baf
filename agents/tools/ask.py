"""The tool that puts questions to the person."""

from pydantic import Field

from agents.tools.arguments import ToolArguments
from agents.tools.tool import Tool
from conversations.details import Question
from core.text import storable_json

DESCRIPTION = """\
Ask the person up to four questions and wait for the answers. Use it when a choice is theirs to \
make and a wrong guess would be costly; never to ask for permission to use a tool. Put the option \
that you recommend first. They can always write their own answer, so do not add "Other"."""


class Asked(ToolArguments):
    question: str = Field(min_length=1, max_length=2000)
    header: str = Field("", description="One or two words that label its tab.")
    options: list[str] = Field([], max_length=8)
    multiple: bool = Field(False, description="Whether several options can be chosen.")


class Arguments(ToolArguments):
    questions: list[Asked] = Field(min_length=1, max_length=4)


def questions(arguments: Arguments) -> list[Question]:
    return [
        storable_json(
            Question(
                question=asked.question,
                header=asked.header[:40] or f"Question {number}",
                options=list(dict.fromkeys(filter(str.strip, asked.options))),
                multiple=asked.multiple,
            )
        )
        for number, asked in enumerate(arguments.questions, 1)
    ]


TOOL = Tool("ask", DESCRIPTION, Arguments, questions=questions, sandboxed=False)
