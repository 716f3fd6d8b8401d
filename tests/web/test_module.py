"""The export's ES module in Node, against the native engine, and the command that writes it."""

import os
import shutil

import pytest
import stonezero
from stonezero._web import toolchain
from web_client import TINY
from web_export import ROOT, SAMPLES, export, node
from web_page import replay

WHOLE_GAME = """
    const game = await Game.create(given);
    const bot = await Bot.load(game, model);
    const turns = [];
    while (game.result === "none") {
      const move = await bot.choose(game, game.player ? { level: 1 } : { nodes: 200 });
      turns.push([game.position, game.player, game.legalMoves(), move]);
      game.play(move);
    }
    tell([turns, game.result]);
"""


def check_whole_game(folder, game):
    turns, result = node(folder, WHOLE_GAME, game.name)
    state = game.initial_state()
    for *seen, move in turns:
        assert seen == [str(state), state.player, state.legal_moves()]
        state = state.play(move)
    assert state.result == result != "none"
    return result


@pytest.mark.parametrize("name", ["stones", "fal-dachai", "connect-four"])
def test_a_whole_game_in_node_follows_the_native_rules(exported, name):
    assert check_whole_game(exported(name), stonezero.Game(name)) != "p2win"


def test_a_library_game_exports_and_the_module_keeps_its_history(exported):
    check_whole_game(exported("go"), stonezero.Game("go"))
    script = """
        const game = await Game.create("chess");
        for (const move of given) game.play(move);
        tell([game.result, game.position, (await Game.create("kalah")).view().piles.b1]);"""
    result, position, pit = node(exported("go"), script, ["g1f3", "g8f6", "f3g1", "f6g8"] * 2)
    assert (result, position.split()[-2:], pit) == ("draw", ["8", "5"], {"count": 4, "under": ""})


def test_a_game_file_exports(exported, tmp_path):
    folder = export(SAMPLES / "game-file/tiny.safetensors", tmp_path, "--game", TINY)
    check_whole_game(folder, stonezero.Game(TINY))
    assert os.fsencode(ROOT) not in next(folder.rglob("native.wasm")).read_bytes()
    assert "tiny" in node(exported("stones"), 'tell(await failure(() => Game.create("tiny")))')


def test_a_cell_net_answers_as_it_does_natively(tmp_path):
    model = SAMPLES / "cell/tiny.safetensors"
    script = """const game = await Game.create("tiny");
        game.setPosition(given);
        tell(await (await Bot.load(game, model)).analyze(game, { nodes: 2 }));"""
    state = stonezero.Game(TINY).initial_state().play("a1").play("b2").play("a2")
    found = node(export(model, tmp_path, "--game", TINY), script, str(state))
    native = stonezero.Bot.load(model).analyze(state, nodes=2)
    assert found["score"] == pytest.approx(native.score, abs=2e-3)
    assert found["moves"][0]["prior"] == pytest.approx(native.moves[0].prior, abs=2e-3)


def test_a_model_is_told_of_an_edit_that_random_games_miss(tmp_path):
    (edited := tmp_path / "tiny.cpp").write_text(TINY.read_text().replace("== 0 ?", "< 1 ?"))
    folder = export(SAMPLES / "edition/tiny.safetensors", tmp_path / "site", "--game", edited)
    script = 'console.warn = tell; await Bot.load(await Game.create("tiny"), model);'
    assert "the code of tiny was edited" in node(folder, script)


def test_a_game_file_exports_with_its_flags_and_a_large_table(exported, tmp_path, monkeypatch):
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers/table.h").write_text(
        "inline volatile long long table[ROWS][4096] = {{1}};"
    )
    text = TINY.read_text().replace("{ return {}; }", "{ table[ROWS - 1][7] = 1; return {}; }")
    (tmp_path / "tiny.cpp").write_text(f"#include <table.h>\n{text}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CXXFLAGS", "-I headers -DROWS=128 -fno-plt")
    monkeypatch.setenv("STONEZERO_CACHE_DIR", str(tmp_path / "cache"))
    folder = export(SAMPLES / "game-file/tiny.safetensors", tmp_path / "site", "--game", "tiny.cpp")
    monkeypatch.undo()
    check_whole_game(folder, stonezero.Game(TINY))


def test_on_arm_linux_a_conda_tool_does_not_hide_the_users_emscripten(tmp_path, monkeypatch):
    for name in ("micromamba", "emcmake"):
        (tmp_path / name).write_text("#!/bin/sh\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert toolchain.toolchain(tmp_path, 1).environment["PATH"] == str(tmp_path)


def test_the_export_is_small_and_names_no_folder_of_its_maker(exported):
    files = [path for path in exported("stones").rglob("*.*") if path.suffix != ".safetensors"]
    assert sum(path.stat().st_size for path in files) <= 1_500_000
    assert [path for path in files if os.fsencode(ROOT) in path.read_bytes()] == []


def test_answers_outlast_the_growth_of_memory_and_match_the_native_ones(exported):
    script = """
        const game = await Game.create("stones");
        for (const move of given) game.play(move);
        const bot = await Bot.load(game, model, { megabytes: 256 });
        const look = () => bot.analyze(game, { nodes: 1000, seed: 1 });
        const early = [await look(), game.view(), game.legalMoves()];
        const copy = structuredClone(early);
        await bot.analyze(game, { nodes: 40000 });
        tell([early, copy, [await look(), game.view(), game.legalMoves()]]);
    """
    moves = ["b1d3", "g8e6"]
    early, copy, late = node(exported("stones"), script, moves)
    assert early == copy == late
    native = stonezero.Bot.load(ROOT / "models/stones.safetensors").analyze(
        replay("stones", moves), nodes=1000, seed=1
    )
    priors = {each.move: each.prior for each in native.moves}
    for each in late[0]["moves"][:3]:
        assert each["prior"] == pytest.approx(priors[each["move"]], abs=0.01)
    assert late[0]["value"]["draw"] == pytest.approx(native.value.draw, abs=0.05)


def test_each_error_names_its_cause_and_the_module_goes_on(exported):
    script = """
        const game = await Game.create("connect-four");
        const bot = await Bot.load(game, model);
        const flipped = Buffer.from(model);
        flipped[flipped.length - 9] ^= 1;
        const other = await Game.create("fal-dachai", { take: "orthogonal" });
        const errors = [];
        for (const work of [
          () => Bot.load(game, flipped),
          () => Bot.load(game, model.subarray(0, 5000)),
          () => Bot.load(other, model),
          () => Bot.load(game, "model.safetensors"),
          () => other.play("b2b3"),
          () => game.undo(),
          () => Game.create("shogi"),
          () => Game.create("stones", { colour: 1 }),
          () => bot.choose(other),
          () => bot.choose(game, { level: 7 }),
          () => bot.choose(game, { node: 5 }),
          () => bot.choose(game, { movetime: 60000, signal: AbortSignal.timeout(30) }),
        ]) errors.push(await failure(work));
        game.setPosition("7/7/7/7/OOO4/XXX4 x");
        tell([errors, await bot.choose(game, { nodes: 50 })]);
    """
    errors, move = node(exported("connect-four"), script)
    causes = ["checksum", "model", "connect-four", "bytes", "b2b3", "no move to undo", "shogi"]
    causes += ["colour", "another game", "from 1 to 6", "unknown option node", "timeout"]
    for error, cause in zip(errors, causes, strict=True):
        assert cause in error
    state = stonezero.Game("connect-four").state("7/7/7/7/OOO4/XXX4 x")
    assert state.play(move).result == "p1win"


def test_the_command_replaces_only_an_export(exported, cli, tmp_path):
    model, web = SAMPLES / "v1/stones.safetensors", ("--format", "web", "--out")
    site = shutil.copytree(exported("connect-four"), tmp_path / "site")
    (site / "CNAME").write_text("mine")
    (old,) = site.glob("app-*")
    export(model, site)
    assert (old.exists(), len(list(site.glob("app-*")))) == (False, 1)
    assert (site / "CNAME").read_text() == "mine"

    (blog := tmp_path / "blog").mkdir()
    (blog / "index.html").write_text("mine")
    assert "index.html" in cli.refusal("export", model, *web, blog)
    assert [path.read_text() for path in blog.iterdir()] == ["mine"]
    assert "folder" in cli.refusal("export", model, *web, "bot.onnx")
    assert "--format web" in cli.refusal("export", model, "--out", "new")
    (tmp_path / "cut.safetensors").write_bytes(model.read_bytes()[:-5])
    assert "cut.safetensors" in cli.refusal("export", "cut.safetensors", *web, "new")
    assert not (tmp_path / "new").exists()
