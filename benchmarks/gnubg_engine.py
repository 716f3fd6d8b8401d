"""GNU Backgammon's 0-ply player as a UGI engine for `backgammon`, playing for the win alone.

gnubg chooses each whole turn by its own rules, and the engine finds our moves that lead there.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import stonezero

# For gnubg's own Python. In a match to one point, a gammon counts for nothing.
SERVER = """
import json, sys, gnubg
cube, context = gnubg.cubeinfo(1, -1, 1, 1, (0, 0), 0), gnubg.evalcontext(0, 0, 1, 0, 0.0)
for line in sys.stdin:
    board, dice = json.loads(line)
    answer = gnubg.findbestmove(board, cube, context, tuple(dice))
    print("answer", json.dumps(answer), flush=True)
"""
BAR = 25
Chequers = list[list[int]]  # by seat, then by that player's own number for the point; 0 is off


def chequers(state: stonezero.State) -> Chequers:
    sides = [[0] * (BAR + 1) for _ in range(2)]
    for rank, row in enumerate(reversed(str(state).split()[0].split("/"))):
        file = 0
        for colour, count, empty in re.findall(r"\(([WB])(\d+)\)|(\d+)", row):
            if colour:
                seat, near = "WB".index(colour), 12 - file + (file > 6)
                point = BAR if file == 6 else near if rank == seat else BAR - near
                sides[seat][point] = int(count)
            file += int(empty or 1)
    return sides


class Gnubg:
    def __init__(self, program: str) -> None:
        self.folder = tempfile.TemporaryDirectory()
        script = Path(self.folder.name, "server.py")
        script.write_text(SERVER)
        command = [
            program,
            "--tty",
            "--quiet",
            "--no-rc",
            "-s",
            self.folder.name,
            "-p",
            str(script),
        ]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, sides: Chequers, mover: int, dice: list[int]) -> str:
        assert self.process.stdin
        assert self.process.stdout
        board = [sides[1 - mover][1:], sides[mover][1:]]
        print(json.dumps([board, dice]), file=self.process.stdin, flush=True)
        return next(line for line in self.process.stdout if line.startswith("answer "))[7:]

    def turn(self, state: stonezero.State) -> dict[str, str]:
        """The move in each position of the turn that begins here."""
        wanted = chequers(state)
        own, theirs = wanted[state.player], wanted[1 - state.player]
        dice = [int(die) for die in str(state).split()[2].split(",")[:2]]
        points = json.loads(self.ask(wanted, state.player, dice))
        for start, end in zip(points[::2], points[1::2], strict=True):
            own[start] -= 1
            own[max(end, 0)] += 1
            if end > 0:
                theirs[BAR] += theirs[BAR - end]
                theirs[BAR - end] = 0
        line = way_to(state, wanted, set(points[::2]))
        if line is None:
            sys.exit(f"error: no legal turn does what gnubg's {points} does at {state}")
        return line


def way_to(state: stonezero.State, wanted: Chequers, starts: set[int]) -> dict[str, str] | None:
    for move in state.legal_moves():
        if int(move.split("/")[0].replace("bar", str(BAR))) not in starts:
            continue
        after = state.play(move)
        if after.player == state.player:
            rest = way_to(after, wanted, starts)
        else:
            rest = {} if chequers(after) == wanted else None
        if rest is not None:
            return {str(state): move, **rest}
    return None


def main() -> None:
    game = stonezero.Game("backgammon")
    gnubg = Gnubg(sys.argv[1])
    plan: dict[str, str] = {}
    position = ""
    for line in sys.stdin:
        command, _, rest = line.strip().partition(" ")
        if command in ("ugi", "isready"):
            print("ugiok" if command == "ugi" else "readyok", flush=True)
        elif command == "position":
            position = rest.removeprefix("fen ")
        elif command == "go":
            if position not in plan:
                plan = gnubg.turn(game.state(position))
            print("bestmove", plan.pop(position), flush=True)
        elif command == "quit":
            return


if __name__ == "__main__":
    main()
