"""Sets of hosts that an admin can allow with one switch."""

from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    hosts: list[str]


PRESETS = {
    "python": Preset("Python packages", ["pypi.org", "files.pythonhosted.org"]),
    "node": Preset("Node packages", ["registry.npmjs.org", "registry.yarnpkg.com"]),
    "rust": Preset("Rust crates", ["crates.io", "index.crates.io", "static.crates.io"]),
    "go": Preset("Go modules", ["proxy.golang.org", "sum.golang.org"]),
    "github": Preset("GitHub", ["github.com", "*.github.com", "*.githubusercontent.com"]),
}
