"""What an admin may type to name a local model."""

import pytest

from core.errors import RefusalError
from providers.local.sources import SUGGESTION, locate, pick_file


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", (SUGGESTION.repo, SUGGESTION.file)),
        ("maker/model-GGUF", ("maker/model-GGUF", "")),
        ("maker/model/q8/m.gguf", ("maker/model", "q8/m.gguf")),
        ("https://huggingface.co/maker/model/tree/main", ("maker/model", "")),
        ("https://huggingface.co/a/b/resolve/main/m.gguf?download=true", ("a/b", "m.gguf")),
    ],
)
def test_a_repo_a_file_in_it_or_its_page_is_understood(typed, meant):
    assert locate(typed) == meant


@pytest.mark.parametrize("typed", ["model", "a/b/../../m.gguf", "a/b//m.gguf", "a/b/m.safetensors"])
def test_anything_else_is_refused(typed):
    with pytest.raises(RefusalError):
        locate(typed)


@pytest.mark.parametrize(
    ("files", "picked"),
    [
        (["README.md", "m.gguf", "mmproj-F16.gguf"], "m.gguf"),
        (["m-Q8_0.gguf", "m-Q4_K_M.gguf"], "m-Q4_K_M.gguf"),
        (["m-00002-of-00002.gguf", "m-00001-of-00002.gguf"], "m-00001-of-00002.gguf"),
    ],
)
def test_the_model_is_picked_from_among_other_files(files, picked):
    assert pick_file(files, "here") == picked


@pytest.mark.parametrize(
    ("files", "name", "words"),
    [
        ([], "gone.gguf", "does not exist"),
        (["text.gguf"], "text.gguf", "is not a GGUF model"),
        (["model.safetensors"], "", "has no .gguf file"),
        (["a.gguf", "b.gguf"], "", "several models"),
    ],
)
def test_a_path_without_one_model_is_explained(tmp_path, files, name, words):
    for file in files:
        (tmp_path / file).write_text("Not weights.")
    with pytest.raises(RefusalError, match=words):
        locate(str(tmp_path / name))
