"""A visitor's tab, worked as a person would: by what is on the screen."""

import stonezero
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
TITLES = {"stones": "Stones!", "fal-dachai": "Fal Dachai"}

# A whole game that Red wins, with a chain that goes on, one that is stopped, and a pass.
FAL_DACHAI = [
    *("@a6", "@g2", "f2xg2", "pass", "d2b1", "@c1", "b2xc1", "@d3", "c2xd3", "@f3", "e4xf3"),
    *("c6a5", "a6xa5", "f6g4", "@c3", "b6c4", "c3xc4", "c5xd6", "stop", "g4e3", "e7xe6", "e3f1"),
    "e2xf1",
]

expect.set_options(timeout=20_000)


class Tab:
    def __init__(self, context, home, url=None):
        self.page = page = context.new_page()
        self.faults = []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda said: "Security" in said.text and self.faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(home) or self.faults.append(asked))
        page.goto(url or home)
        self.status = page.locator(".status")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def set_up(self, game, opponent, *choices, name=None):
        self.page.get_by_role("radio", name=TITLES[game]).check()
        for choice in (opponent, *choices):
            self.page.get_by_role("radio", name=choice, exact=True).check()
        if name:
            self.page.get_by_label("Your nickname").fill(name)

    def start(self, game, opponent, *choices):
        self.set_up(game, opponent, *choices)
        self.press("Play")
        self.page.wait_for_selector(".game[data-ply]")

    def square(self, name):
        return self.page.locator(f"[data-square={name}]")

    def moves(self):
        return self.page.locator(".moves li").all_inner_texts()

    def reach(self, ply):
        self.page.wait_for_selector(f".game[data-ply='{ply}']")

    def click(self, selector):
        """Quicker than a locator's click, which first watches the element for a few frames."""
        box = self.page.locator(selector).bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def move(self, move):
        if move in ("pass", "stop"):
            return self.press("Pass" if move == "pass" else "Stop here")
        self.click(".hand:enabled" if move[0] == "@" else f"[data-square={move[:2]}]")
        home = f"[data-move='{move}']"
        goes_home = "x" in move and self.page.locator(home).count()
        return self.click(home if goes_home else f"[data-square={move[-2:]}]")


def sit(visitor, site, game, moves=(), **options):
    """A tab at a game on one device, after these moves. Its `line` is its player's too."""
    line = site.alone("local", game)
    for move in moves:
        line.move(move)
    tab = visitor(f"{site.url}#/game/{line.state['id']}", **options)
    tab.page.evaluate("token => localStorage['stonezero-token'] = token", line.token)
    tab.page.reload()
    tab.reach(len(line.state["moves"]))
    tab.line = line
    return tab


def replay(game, moves):
    state = stonezero.Game(game).initial_state()
    for move in moves:
        state = state.play(move)
    return state


def play_out(tabs, game, moves):
    """`tabs` are the first player's and the second's."""
    done = tabs[0].moves()
    for move in moves:
        tab = tabs[replay(game, done).player]
        tab.reach(len(done))
        tab.move(move)
        done.append(move)
    for tab in tabs:
        tab.reach(len(done))
        assert tab.moves() == done, tab.moves()
    return replay(game, done)
