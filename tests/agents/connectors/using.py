"""What a person does with connectors, through the API."""

from tests.scripted import call, script
from tests.services import wait_until


def everyones(person):
    return f"workspaces/{person.workspace_id}/connectors/"


def checked(person, path, timeout=30):
    def settled():
        return (state := person.get(path))["status"] != "checking" and state

    return wait_until(settled, timeout=timeout)


def add(person, name="Wiki", **fields):
    """Return its address in the API, once it has been checked."""
    path = f"{everyones(person)}{person.post(everyones(person), name=name, **fields)['id']}/"
    checked(person, path)
    return path


def step(*calls):
    return {"calls": list(calls)}


def indirect(tool, **arguments):
    return call("call_connector", tool=tool, arguments=arguments)


def results(person, chat):
    return [
        (entry["status"], "".join(block["text"] for block in entry["blocks"][1:]))
        for entry in person.entries(chat, "tool")
    ]


def use(person, chat, *calls):
    """Make these calls in one turn, and return the status and the text of each."""
    assert person.talk(chat, script(step(*calls)))["status"] == "completed"
    return results(person, chat)[-len(calls) :]


def offered(scripted):
    """Return the connectors' tools in the latest request, which must be one for Chat."""
    names = [each["function"]["name"] for each in scripted.turn_requests[-1].body["tools"]]
    return [name for name in names if "__" in name or "connector" in name]
