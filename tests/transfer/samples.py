"""Exports in the shapes that ChatGPT and Open WebUI write, and a way to import them."""

import io
import json
import zipfile

from django.test import Client

from transfer import reading

NOON = 1_700_049_600


def node(parent, role, *parts, at=0, to="all", name=None, content=None, **metadata):
    message = {
        "author": {"role": role, "name": name},
        "create_time": NOON + at + 0.5 if at else None,
        "content": content or {"content_type": "text", "parts": list(parts)},
        "recipient": to,
        "metadata": metadata,
    }
    return {"parent": parent, "message": message}


def chatgpt(title, current=None, **nodes):
    mapping = {"root": {"id": "root", "message": None, "parent": None}} | nodes
    return {"title": title, "id": title, "mapping": mapping, "current_node": current}


def exchange(title, answer="An answer."):
    return chatgpt(title, "a", q=node("root", "user", title), a=node("q", "assistant", answer))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))
    return buffer.getvalue()


def upload(person, content):
    """Send a file, and return the address of its import."""
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    job = person.post("imports/", workspace=person.workspace_id, size=len(data))
    for number, start in enumerate(range(0, len(data), job["part_size"])):
        part = data[start : start + job["part_size"]]
        person.do("PUT", f"imports/{job['id']}/parts/{number}/", part)
    return f"imports/{job['id']}/"


def bring(person, content):
    address = upload(person, content)
    reading.read_waiting()
    return person.get(address)


def counts(job):
    return job["status"], job["added"], job["skipped"], job["failed"]


def titled(person):
    rows = person.get(f"conversations/?workspace={person.workspace_id}")["results"]
    return {row["title"]: row["id"] for row in rows}


def export(person, conversation, format="json"):
    address = f"/api/v1/conversations/{conversation}/export/?format={format}"
    return Client().get(address, headers={"Authorization": f"Bearer {person.token}"})


def outline(person, conversation):
    """Return a line an entry. Those of an earlier version start with what replaced them."""
    return [
        " ".join(
            [
                *([f"<{entry['replaced_by']}>"] if entry["superseded"] else []),
                entry["kind"] if entry["blocks"] else entry["status"],
                *(f"{block['name']}{block['text']}" for block in entry["blocks"]),
                *(f"+{name}" for name in entry["left_out"]),
            ]
        )
        for entry in person.state(conversation)["entries"]
    ]
