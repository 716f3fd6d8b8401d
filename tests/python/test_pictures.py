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
