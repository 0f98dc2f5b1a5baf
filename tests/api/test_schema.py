"""What a generator of clients needs from the schema."""

import json

from django.core.management import call_command


def test_every_operation_has_a_name_of_its_own_and_may_be_rate_limited(tmp_path):
    file = tmp_path / "schema.json"
    call_command("spectacular", format="openapi-json", file=str(file), fail_on_warn=True)
    schema = json.loads(file.read_text())
    operations = [each for path in schema["paths"].values() for each in path.values()]
    named = {operation["operationId"]: operation for operation in operations}

    assert len(named) == len(operations)
    assert {"list_conversations", "send_message", "stop_run", "create_memory"} < named.keys()
    assert "wait" in [each["name"] for each in named["get_run"]["parameters"]]
    assert "text/event-stream" in named["stream_conversation_events"]["responses"]["200"]["content"]
    limited = {"$ref": "#/components/responses/TooManyRequests"}
    assert [name for name, each in named.items() if each["responses"]["429"] != limited] == []
    assert "Retry-After" in schema["components"]["responses"]["TooManyRequests"]["headers"]
