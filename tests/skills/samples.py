"""Skills and archives, as people make them."""

import io
import tarfile
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.artifacts.test_attachments import client


def skill_md(name="greet", more=""):
    return f"---\nname: {name}\ndescription: Greets people.\n{more}---\n\nSay hello twice.\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    """A file's content may be a kind of entry instead, such as `tarfile.SYMTYPE`."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.type, info.linkname, content = content, "elsewhere", ""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return buffer.getvalue()


def address(person, rest=""):
    return f"workspaces/{person.workspace_id}/skills/{rest}"


def upload(person, data, name="skills.zip", **fields):
    form = {"file": SimpleUploadedFile(name, data), **fields}
    answer = client(person).post(f"/api/v1/{address(person, 'upload/')}", form)
    return answer.status_code, answer.json()
