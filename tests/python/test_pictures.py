"""Pictures come from a game's view alone, so most of these tests make up a view."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
import stonezero
from stonezero._drawing import pixels, svg
from stonezero._drawing.picture import picture
from stonezero._drawing.shapes import PAPER

GREEN, YELLOW = "#106030", "#ffe060"


class Viewed:
    """Stands for a native game. A state is a dict of what differs from the first view."""

    def __init__(self, rows, cells="square", symbol="K", players=("Left", "Right"), **view):
        stone = {"name": "stone", "kind": 0}
        self.players = players
        self.board = {
            "files": len(rows[0]),
            "ranks": len(rows),
            "cells": cells,
            "file_labels": "abcdefghijklmnopqrs"[: len(rows[0])],
            "drops": False,
            "colours": [GREEN, YELLOW],
            "stones": [
                stone | {"letter": "w", "player": 0, "colour": GREEN, "symbol": ""},
                stone | {"letter": "B", "player": 1, "colour": YELLOW, "symbol": ""},
                stone | {"letter": "K", "player": 0, "colour": GREEN, "symbol": symbol},
            ],
        }
        self.first = {"rows": rows, "marks": [], "summary": [], "ending": ""} | view

    def initial_state(self):
        return {}

    def view(self, state):
        return self.first | state

    def player(self, state):
        return 1

    def result(self, state):
        return "none"

    def is_due(self, state):
        return False

    def text(self, state):
        return "<&>"


def drawn(game, **state):
    made = picture(game, state)
    return ElementTree.fromstring(svg.document(made)), pixels.rgb_array(made)


def stones(document, colour):
    """The centres of those on the board, which are larger than the caption's."""
    discs = document.findall(f"{{*}}circle[@fill='{colour}']")
    return [(float(d.get("cx")), float(d.get("cy"))) for d in discs if float(d.get("r")) > 8]


def texts(document):
    return [each.text for each in document.findall("{*}text")]


def colour_at(array, point):
    return "#" + array[round(point[1]), round(point[0])].tobytes().hex()


def test_a_stone_looks_as_its_game_says_whatever_its_letter():
    document, array = drawn(Viewed(["w.B", "...", "K.."]))
    (king, plain), (other,) = stones(document, GREEN), stones(document, YELLOW)
    assert (plain[0], plain[1]) == (king[0], other[1])
    assert plain[0] < other[0]
    assert plain[1] < king[1]
    assert (colour_at(array, plain), colour_at(array, other)) == (GREEN, YELLOW)
    assert not document.findall("{*}line")
    assert document.find("{*}text[.='K']").get("fill") == "#ffffff"
    assert "Right to move" in texts(document)
    assert len(document.findall(f"{{*}}circle[@fill='{YELLOW}']")) == 2  # one is the mover's token


def test_hexagonal_cells_touch_their_six_neighbours():
    document, _ = drawn(Viewed(["ww.", "wBw", ".ww"], "hexagonal"))
    (centre,) = stones(document, YELLOW)
    distances = {round(math.dist(centre, each), 1) for each in stones(document, GREEN)}
    assert (len(stones(document, GREEN)), len(distances)) == (6, 1)
    assert len(document.findall("{*}polygon")) == 9


@pytest.mark.parametrize("cells", ["square", "hexagonal"])
def test_a_hole_has_no_cell_and_a_mark_changes_only_its_own(cells):
    game = Viewed(["w" + "." * 11, *["." * 12] * 11], cells)
    (a12,) = stones(drawn(game)[0], GREEN)
    assert colour_at(drawn(game, rows=["." * 12] * 12)[1], a12) != PAPER
    assert colour_at(drawn(game, rows=["  " + "." * 10] * 12)[1], (a12[0] - 8, a12[1])) == PAPER

    marked = drawn(game, marks=[{"name": "last", "squares": ["a12"]}])[1]
    changed = np.argwhere((marked != drawn(game)[1]).any(axis=2))
    assert changed.mean(axis=0)[::-1] == pytest.approx(a12, abs=2)
    assert np.ptp(changed, axis=0).max() < 40


@pytest.mark.parametrize("cells", ["square", "hexagonal"])
@pytest.mark.parametrize(("files", "ranks"), [(1, 1), (2, 19), (19, 1), (11, 11), (19, 19)])
def test_every_board_fits_a_picture_whose_sides_suit_video(cells, files, ranks):
    document, array = drawn(Viewed(["w" * files] * ranks, cells))
    height, width, _ = array.shape
    assert (width % 16, height % 16) == (0, 0)
    assert (str(width), str(height)) == (document.get("width"), document.get("height"))
    assert [colour_at(array, each) for each in stones(document, GREEN)] == [GREEN] * files * ranks
    assert {str(ranks), "abcdefghijklmnopqrs"[files - 1]} < set(texts(document))
    edge = np.concatenate([array[0], array[-1], array[:, 0], array[:, -1]])
    assert (edge == array[0, 0]).all()


def test_long_captions_wrap_and_never_resize_the_picture():
    summary = [f"Dr. No's counter number {number} stands at 12." for number in range(6)]
    game = Viewed(["..."] * 3, summary=summary, players=["A", "The Right Honourable Second Player"])
    document, array = drawn(game)
    assert set(summary) < set(texts(document))
    longer, overfull = drawn(game, ending="word " * 200)
    assert overfull.shape == array.shape == drawn(game, summary=[])[1].shape
    assert texts(longer)[-1].endswith("...")
    assert (overfull[:, [0, -1]] == array[0, 0]).all()


def test_a_games_words_stay_text():
    game = Viewed(["K"], symbol="<b>", players=["", "</text>&"], summary=['<script a="b">'])
    document, _ = drawn(game)
    assert {"<b>", "</text>& to move", '<script a="b">'} < set(texts(document))


def test_symbols_beyond_ascii_are_painted_or_give_way_to_the_letter():
    queen, rook, unknown, letter = (drawn(Viewed(["K"], symbol=each))[1] for each in "♛♜將K")
    assert (queen != rook).any()
    assert (unknown == letter).all()


def test_a_built_in_games_pictures_keep_their_size(game):
    sizes = {"stones": (480, 448), "fal-dachai": (432, 400), "connect-four": (384, 400)}
    assert stonezero.Game(game).initial_state().rgb_array().shape == (*sizes[game], 3)


def pictured(name, text, **rules):
    state = stonezero.Game(name, rules).state(text)
    array = state.rgb_array()
    assert array.shape == state.game.initial_state().rgb_array().shape
    assert (array.shape[0] % 16, array.shape[1] % 16) == (0, 0)
    return ElementTree.fromstring(state.svg()), array


def test_backgammons_chequers_stand_on_numbered_points():
    document, array = pictured("backgammon", "4(B3)2(B5)6/(B7)6(W12)5(W3) b 0,0,0,0")
    white, black = stones(document, "#ffffff"), stones(document, "#26262b")
    assert (len(white), len(black)) == (5, 13)  # a taller pile shows its number
    assert {colour_at(array, (x + 11, y)) for x, y in white} == {"#ffffff"}
    labels = {each.text: each for each in document.findall("{*}text[@font-size='12']")}
    assert (float(labels["19"].get("x")), len(labels)) == (white[0][0], 24)  # as Black counts
    assert float(labels["19"].get("y")) > max(y for _, y in white)
    assert texts(document).count("12") == 2
    assert len(document.findall("{*}rect[@fill='#ffffff']")) == 3  # in the tray


def test_tiles_show_their_numbers_and_squares_their_tints():
    assert {"2048", "64"} < set(texts(pictured("2048", "k3/4/4/f3 p 0,0")[0]))
    game = stonezero.Game("ludo")
    document, array = pictured("ludo", str(game.initial_state()))
    (yard,) = stones(document, game._native.board["colours"][0])
    assert colour_at(array, (yard[0] - 13, yard[1] - 13)) == game._native.board["tints"]["d12"]
    assert "Red's turn: chance decides" in texts(document)


def test_a_game_with_no_board_shows_each_seats_counters():
    state = stonezero.Game("pig", {"players": 3}).initial_state()
    for move in ("hold", "roll", "5", "hold", "roll", "3"):
        state = state.play(move)
    shown = texts(pictured("pig", str(state), players=3)[0])
    assert shown[:8] == [
        "Red",
        "banked 0",
        "Blue",
        "banked 5",
        "Green",
        "banked 0",
        "At-stake",
        "3",
    ]
