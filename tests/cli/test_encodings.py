"""A file in UTF-16 is refused by its name, with what to do."""

import pytest

ARENA = ["arena", "stones", "random", "random", "--games=2"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("game.cpp", ["check", "game.cpp"]),
        ("games.json", ["analyze", "stones", "--record=games.json"]),
        ("games.json", [*ARENA, "--save=games.json"]),
        ("starts.txt", [*ARENA, "--positions=starts.txt"]),
        ("metrics.jsonl", ["report", "."]),
    ],
)
def test_utf16_is_refused_and_left_as_it_is(cli, tmp_path, name, command, encoding):
    saved = "\ufeffstartpos\n".encode(encoding)
    (tmp_path / name).write_bytes(saved)
    refusal = cli.refusal(*command)
    assert name in refusal
    assert "save it as UTF-8" in refusal
    assert (tmp_path / name).read_bytes() == saved
