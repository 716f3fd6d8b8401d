import os
import shlex
import shutil

import pytest
import stonezero

COMMANDS = [
    "train",
    "report",
    "export",
    "play",
    "serve",
    "analyze",
    "solve",
    "arena",
    "ugi",
    "perft",
    "bench",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_and_version_work_everywhere(cli, command):
    assert command in cli("--help")
    assert "--help" in cli(command, "--help")
    assert cli(command, "--version") == cli("--version") == f"stonezero {stonezero.__version__}\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "give a command"),
        ("analyse stones", "did you mean 'analyze'"),
        ("perft", "GAME is required"),
        ("perft shogi 1", "unknown game 'shogi'"),
        ("perft stones deep", "whole number from 0 to 100"),
        ("perft stones 1 --rule end", "KEY=VALUE"),
        ("perft stones 1 --rule end=soon", "on-turn or at-once"),
        ("perft stones 1 --position '8/8 w'", "expected 8 ranks"),
        ("perft stones 1 --position ''", "must not be empty"),
        ("perft stones 1 --fast", "--fast"),
        ("play stones --level 9", "from 1 to 6"),
        ("play stones --bot alfabeta", "did you mean 'alphabeta'"),
        ("analyze stones --bot .", "model.safetensors: cannot be read"),
        ("arena stones random", "from 2 to"),
        ("arena stones random random --games 0", "--games"),
        ("arena stones random random --nodes 1 --movetime 1", "excludes"),
        ("arena stones random random --sprt 5,0", "two rising Elo"),
        ("arena stones random random random --sprt 0,5", "exactly two bots"),
        ("arena stones random random --save absent/games.jsonl", "cannot be written"),
        ("analyze stones --ply 3", "requires --record"),
        ("analyze stones --record absent", "cannot be read"),
        ("report", "DIR"),
        ("serve --port 70000", "whole number from 0 to 65535"),
        ("serve --db ''", "must not be empty"),
        ("serve --por 1", "--por"),
        ("report absent", "no such folder"),
        ("report .", "no metrics.jsonl"),
        ("report . --out metrics.jsonl", "an .html file"),
        ("arena stones random ugi:true", "without saying ugiok"),
        ("bench search stones", "env,selfplay"),
        ("bench env stones --net none", "bench selfplay"),
        ("bench env stones --seconds nan", "--seconds"),
        ("bench selfplay stones --net mlp:5", "bad net"),
        ("export missing --out a.safetensors", "missing: cannot be read"),
        ("export missing --out a.pt", ".safetensors"),
    ],
)
def test_bad_input_is_named_with_status_2(cli, line, cause):
    assert cause in cli.refusal(*shlex.split(line))


def test_perft(cli):
    assert cli("perft", "STONES", 3) == "137620\n"
    assert cli("perft", "--rule", "turn_limit=1", "fal-dachai", 2) == "0\n"
    assert cli("perft", "connect-four", 1, "--position", "O6/X6/O6/X6/O6/X6 x") == "6\n"


def test_the_shipped_bot_analyzes(cli, game):
    report = cli.json("analyze", game, "--nodes", 200)
    state = stonezero.Game(game).initial_state()
    assert report["best_move"] == report["moves"][0]["move"]
    assert sum(move["visits"] for move in report["moves"]) == report["nodes"] == 200
    assert sum(report["value"].values()) == pytest.approx(1, abs=1e-4)
    for move in report["line"]:
        state = state.play(move)
    assert f": {report['best_move']}\n" in cli("analyze", game, "--nodes", 200)


@pytest.mark.parametrize("bot", [[], ["--bot", "alphabeta"]])
def test_analyze_proves_a_win(cli, bot):
    report = cli.json("analyze", "connect-four", *bot, "--position", "7/7/7/7/2OO3/2XX3 x")
    assert report["proof"]["result"] == "p1win"
    assert report["best_move"] in ("2", "5")


def test_analyze_a_finished_game(cli):
    arguments = ["analyze", "stones", "--position", "W1W5/7B/8/8/8/8/8/7B w"]
    assert "White wins" in cli(*arguments)
    report = cli.json(*arguments)
    assert (report["result"], report["best_move"]) == ("p1win", None)


def test_a_model_says_when_the_rules_are_not_its_own(cli):
    done = cli.run("analyze", "stones", "--rule", "end=at-once", "--nodes", 10, "--json")
    assert "trained with the rules end=on-turn" in done.stderr


def test_bench(cli, game):
    assert cli.json("bench", "env", game, "--seconds", 0.01)["steps_per_second"] > 0
    for net in [[], ["--net", "none"], ["--net", "mlp:16x2"]]:
        report = cli.json("bench", "selfplay", game, *net, "--games", 8, "--seconds", 0.01)
        assert report["simulations_per_second"] > 0
        assert report["evaluations_per_second"] > 0


def test_the_portable_kernels_can_be_chosen_and_agree(cli):
    portable = {"env": os.environ | {"STONEZERO_KERNELS": "portable"}}
    bench = cli.json("bench", "selfplay", "stones", "--games", 1, "--seconds", 0.01, **portable)
    assert bench["kernels"] == "portable, float"
    floats = {"env": os.environ | {"STONEZERO_PRECISION": "float"}}
    values = [
        cli.json("analyze", "stones", "--nodes", 1, **how)["value"]
        for how in (portable, floats, {})
    ]
    assert values[1] == pytest.approx(values[0], abs=1e-4)
    assert values[2] == pytest.approx(values[0], abs=0.02)


@pytest.mark.parametrize("name", ["STONEZERO_KERNELS", "STONEZERO_PRECISION"])
def test_a_wrong_setting_in_the_environment_is_named(cli, name):
    done = cli.run("perft", "stones", 1, status=2, env=os.environ | {name: "fastest"})
    assert f"{name} is 'fastest'" in done.stderr


def test_a_residual_net_can_be_measured(cli):
    report = cli.json(
        "bench", "selfplay", "stones", "--net=resnet:1x16", "--games=2", "--seconds=0.01"
    )
    assert report["net"] == "resnet:1x16"
    assert 0 < report["evaluations_per_second"] < 2 * report["simulations_per_second"]


def test_a_new_net_can_be_timed_on_the_board_alone(cli, root):
    bench = ("bench", "selfplay", "stones", "--games=8", "--seconds=0.001", "--inputs=board")
    report = cli.json(*bench, "--net=mlp:16x2")
    assert (report["inputs"], report["net"]) == ("board", "mlp:16-16")
    model = root / "models/stones.safetensors"
    assert "--net takes a shape" in cli.refusal(*bench, "--net", model)


def test_export_replaces_no_checkpoint_and_no_other_runs_model(cli, root, tmp_path):
    run = shutil.copytree(root / "tests/data/formats/v1/run", tmp_path / "run")
    model = root / "tests/data/formats/v1/stones.safetensors"
    shutil.copy(max((run / "checkpoints").iterdir()), tmp_path / "copied.safetensors")
    (tmp_path / "link.safetensors").symlink_to(run / "model.safetensors")
    (run / "rated").mkdir(exist_ok=True)
    for name in ("model-kept-1.safetensors", "rated/0000000001.safetensors"):
        shutil.copy(run / "model.safetensors", run / name)
    for file in list(tmp_path.rglob("*.safetensors")):
        before = file.read_bytes()
        assert "would be lost" in cli.refusal("export", model, "--out", file)
        assert file.read_bytes() == before
    for source in ("run", model):
        cli("export", source, "--out", "run/best.safetensors")
    cli("export", "run", "--out", "run/model.safetensors")
