"""A running installation with a site admin, driven through curl."""

import json
import subprocess

from tests.factories import PASSWORD
from tests.services import wait_until

EMAIL = "admin@example.com"
LOCAL = "site/local-model/"
# One thread leaves the other servers room. A tiny model is right most often when it takes its
# likeliest word, and then may never stop.
LLAMA = {"LLAMA_ARG_THREADS": "1", "LLAMA_ARG_TOP_K": "1", "LLAMA_ARG_N_PREDICT": "150"}


class Site:
    def __init__(self, stack):
        self.stack = stack
        printed = stack.manage("adduser", EMAIL, "--admin", "--password", PASSWORD, "--token")
        self.token = printed.split()[-1]

    def curl_command(self, path):
        options = ["--silent", "--no-buffer", "--fail-with-body", "--noproxy", "*"]
        return ["curl", *options, "--oauth2-bearer", self.token, f"{self.stack.url}/api/v1/{path}"]

    def curl(self, path, body=None):
        """GET a path, or POST a body to it, and return the answer."""
        posting = [] if body is None else ["--json", json.dumps(body)]
        done = subprocess.run([*self.curl_command(path), *posting], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return json.loads(done.stdout)

    def new_conversation(self):
        workspace = self.curl("workspaces/")["results"][0]["id"]
        return f"conversations/{self.curl('conversations/', {'workspace': workspace})['id']}/"

    def settled_run(self, run):
        """Return the run once it has ended or waits for a person."""

        def settled():
            state = self.curl(f"runs/{run}/?wait=30")
            return state["status"] not in ("queued", "running") and state

        return wait_until(settled, timeout=500, explain=self.stack.logs)

    def local_model(self):
        return self.curl(LOCAL)["current"]

    def run_local_model(self, source):
        """Set up a local model as the Models page does, and return its final state."""
        self.curl(LOCAL, {"source": str(source)})

        def settled():
            state = self.local_model()
            return state["status"] in ("ready", "failed") and state

        return wait_until(settled, timeout=500, explain=self.stack.logs)
