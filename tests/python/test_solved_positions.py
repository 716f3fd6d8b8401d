import subprocess
import sys

import pytest

# X wins at once in column 4. The second line's letters say otherwise, so the bot errs there.
POSITIONS = "112233 LLLWLLL\n112233 WLLLLLL\n"


def score(root, folder):
    command = [sys.executable, root / "benchmarks/solved_positions.py", folder]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_worse_letter_is_an_error(root, tmp_path, encoding):
    (tmp_path / "two.txt").write_text(POSITIONS + "\n", encoding, newline="\r\n")
    assert score(root, tmp_path).stdout == "two: 50.0%\n"


@pytest.mark.parametrize("line", [b"111111 WLLLLLL", b"112233 LLL\xffWLLL"])
def test_a_bad_line_is_named(root, tmp_path, line):
    (tmp_path / "bad.txt").write_bytes(POSITIONS.encode() + line + b"\n")
    done = score(root, tmp_path)
    assert (done.returncode, "bad.txt, line 3" in done.stderr) == (2, True)
