"""Names and groups the schema's operations. Generated clients call their functions this."""

import re

VERBS = {"GET": "get", "POST": "create", "PUT": "set", "PATCH": "update", "DELETE": "delete"}
# Where the rule below reads badly.
BETTER = {
    "create_conversation_message": "send_message",
    "create_file": "upload_file",
    "desktop_conversation": "start_conversation_desktop",
    "password_me": "change_password",
    "local_model_site": "download_site_local_model",
    "stop_all_conversation": "stop_all_in_conversation",
    "aside_conversation_queue": "set_queued_message_aside",
    "accept_invitations": "accept_invitation",
    "secret_automation": "replace_automation_secret",
    "webhook_automation": "fire_automation_webhook",
    "preview_automations": "preview_schedule",
    "webhook_github": "receive_github_webhook",
    "ready_conversation_pull_request": "mark_pull_request_ready",
    "resume_conversation_pull_request": "resume_pull_request",
    "secret_workspace_webhook": "replace_workspace_webhook_secret",
}
# Parts of a conversation, project, workspace or the site that are a group of their own.
GROUPS = {
    **{name: name for name in ("artifacts", "connectors", "desktop", "invitations", "members")},
    **{name: name for name in ("queue", "shares", "skills", "subagents", "tasks", "turns")},
    **dict.fromkeys(("allowed-hosts", "network-presets", "private-hosts"), "network"),
    **dict.fromkeys(("local-model", "models", "presets", "providers"), "models"),
    "files": "sandbox files",
    **dict.fromkeys(("pull-request", "repository"), "github"),
    "service-tokens": "tokens",
    "webhooks": "webhooks",
}


def operation_id(method: str, path: str, *, is_list: bool) -> str:
    """`GET runs/{id}/` is `get_run`, `POST runs/{id}/stop/` is `stop_run`."""
    route = path.removeprefix("/api/v1/")
    parts = re.findall(r"([^/{}]+)/(\{[^}]+\}/)?", route)
    words = [_singular(word) if has_id else word for word, has_id in parts]
    if method != "POST" or route.endswith("}/"):
        verb = "list" if is_list and method == "GET" else VERBS[method]
    elif words[-1] == _singular(words[-1]):
        verb = words.pop()
    else:
        verb, words[-1] = "create", _singular(words[-1])
    name = "_".join([verb, *words]).replace("-", "_")
    return BETTER.get(name, name.replace("conversation_queue", "queued_message"))


def tag(path: str) -> str:
    first, *rest = re.sub(r"\{[^}]+\}/", "", path.removeprefix("/api/v1/")).split("/")
    return GROUPS.get(rest[0], first) if rest else first


def _singular(word: str) -> str:
    return re.sub(r"(?<![su])s$", "", re.sub(r"ies$", "y", word))
