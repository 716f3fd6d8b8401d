"""docs/tutorial.md as it is typed, but for shorter training and a shorter match."""

import re
import shutil

import pytest
from web_export import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text()
SHORTER = dict.fromkeys(("--minutes 1", "--minutes 2"), "--iterations 2 --set baseline.games=0")
SHORTER |= {"=10000": "=100 --games 2", "--games 300": "--games 3"}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not shutil.which("stonezero-train"), reason="built without LibTorch")
def test_the_tutorials_commands_lead_to_a_page_with_the_bot(cli, tmp_path, exported):
    exported("stones")  # installs the toolchain, which takes longer than a command may
    script = "".join(blocks("sh"))
    for long, short in SHORTER.items():
        script = script.replace(long, short)
    for line in script.splitlines():
        _, command, *arguments = line.split()
        if command != "serve":
            cli(command, *arguments)
        if command == "new":
            for name, code in zip(("breakthrough", "scramble"), blocks("cpp"), strict=True):
                (tmp_path / f"{name}.cpp").write_text(code)
    assert "Breakthrough" in (tmp_path / "site/index.html").read_text()
