"""The features, worked out square by square from an observation, as docs/formats.md describes."""

import itertools
import math

import numpy as np

AROUND = [step for step in itertools.product((-1, 0, 1), repeat=2) if step != (0, 0)]
KNIGHT = [(r, f) for r in (-2, -1, 1, 2) for f in (-2, -1, 1, 2) if abs(r) != abs(f)]


def squares(plane):
    return {(int(rank), int(file)) for rank, file in np.argwhere(plane)}


def on(square, step, times=1):
    return square[0] + times * step[0], square[1] + times * step[1]


def encode(shape, planes, counts):
    blocks = [[square in plane for square in np.ndindex(shape)] for plane in planes]
    blocks += [[i == min(count, size - 1) for i in range(size)] for count, size in counts]
    return np.concatenate(blocks)


def stones(observation):
    kinds = [squares(plane) for plane in observation]
    empty = set(np.ndindex(8, 8)).difference(*kinds)
    planes, first_counts, later_counts = list(kinds), [], []
    for free, pinned, prey, up, far in ((*kinds[:3], 1, 7), (*kinds[2:], kinds[0], -1, 0)):
        runners = {stone for stone in free if stone[0] != far}
        jumped, scorers, sliders = set(), set(), set()
        for stone, step in itertools.product(free, [(up, -1), (up, 1), (0, -1), (0, 1)]):
            square = on(stone, step)
            while step[0] != 0 and square in empty:
                sliders.add(stone)
                if square[0] == far:
                    scorers.add(stone)
                square = on(square, step)
            if on(square, step) in empty:
                jumped.add(square)
        pins, frees, stuck = jumped & prey, jumped & pinned, runners - sliders
        planes += [pins, frees, scorers, stuck]
        first_counts += [(len(free - runners), 9), (len(runners), 9)]
        later_counts += [(len(scorers), 9), (len(stuck), 9), (len(pins), 4), (len(frees), 4)]
        later_counts += [(sum(abs(far - rank) for rank, _ in sliders), 32)]
    return encode((8, 8), planes, first_counts + later_counts)


def fal_dachai(observation):
    own, enemy, chain = (squares(plane) for plane in observation[:3])
    numbers = [int(number) for number in observation[3:, 0, 0]]
    board, occupied = set(np.ndindex(7, 7)), own | enemy
    inner = {square for square in board if 0 not in square and 6 not in square}

    def takes(hunters, prey):
        """(from, over, to)"""
        lines = ([on(h, step, i) for i in range(3)] for h in hunters for step in AROUND)
        return [line for line in lines if line[1] in prey and line[2] not in occupied]

    def victims(hunters, prey):
        return {over for _, over, _ in takes(hunters, prey)}

    planes = [own, enemy, chain, victims(enemy, own), victims(chain or own, enemy)]
    first_counts, later_counts = [], []
    for side, other, (hand, bank, home) in ((own, enemy, numbers[:3]), (enemy, own, numbers[3:6])):
        moves = {on(stone, step) for stone in side for step in KNIGHT} & (board - occupied)
        reach = board - occupied if hand > 0 else moves
        unsafe = victims(other, board)
        attacks = {square for square in reach - unsafe if takes([square], other)}
        forks = {square for square in reach if len(takes([square], other)) > 1}
        havens = (moves & inner) - unsafe
        trapped = {stone for stone in side if not havens & {on(stone, step) for step in KNIGHT}}
        ways_home = {over for _, over, to in takes(side, other) if to not in board}
        planes += [attacks, forks, trapped]
        first_counts += [(len(side), 9), (hand, 9), (bank, 9), (home, 3)]
        counted = (victims(side, other), ways_home, attacks, forks, trapped, side - inner)
        later_counts += [*((len(each), 4) for each in counted), (len(havens) // 2, 8)]
    clock = int(2 * math.log2(numbers[6] + 256 * numbers[7]))
    return encode((7, 7), planes, [*first_counts, (clock, 13), *later_counts])


def connect_four(observation):
    own, enemy = (squares(plane) for plane in observation)
    empty = set(np.ndindex(6, 7)) - own - enemy

    def winning(side):
        return {
            square
            for square, step, start in itertools.product(empty, AROUND, range(-3, 1))
            if all(i == 0 or on(square, step, i) in side for i in range(start, start + 4))
        }

    playable = {square for square in empty if on(square, (-1, 0)) not in empty}
    return encode((6, 7), [own, enemy, winning(own), winning(enemy), playable], [])


def test_the_features_are_as_documented(game, random_states):
    plain = {"stones": stones, "fal-dachai": fal_dachai, "connect-four": connect_four}[game]
    for state in random_states(game, 300):
        assert np.array_equal(state.features(), plain(state.observation())), str(state)
