"""A run's progress bar, for a terminal or a notebook."""

import sys
import warnings
from typing import Any


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


class ProgressBar:
    """Follows the events of ``train --json``."""

    def __init__(self, shown: bool | None) -> None:
        if shown is None:
            shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._shown = shown
        self._bar: Any = None
        self._parts = {"time": "starting", "iteration": "", "elo": ""}

    def show(self, kind: str, event: dict[str, Any]) -> None:
        if not self._shown:
            return
        if kind == "start":
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # a notebook with no widgets gets a bar of text
                from tqdm.auto import tqdm
            layout = "{desc} {percentage:3.0f}%|{bar}|{unit}"
            self._bar = tqdm(
                total=1000, desc=event["game"], bar_format=layout, unit="", dynamic_ncols=True
            )
        elif kind == "iteration":
            losses = "policy {policy_loss:.2f}, value {value_loss:.2f}".format_map(event)
            self._parts["iteration"] = f"iteration {event['iteration']}, {losses}"
            return  # there may be hundreds in a second
        elif kind == "end":
            self._parts["time"] = _clock(event["seconds"])
            self._bar.n = self._bar.n if event["interrupted"] else self._bar.total
        elif (left := event["seconds_left"]) is not None:
            self._parts["time"] = f"{_clock(left)} left"
            self._bar.n = round(self._bar.total * event["seconds"] / (event["seconds"] + left))
        if event.get("elo") is not None:
            self._parts["elo"] = f"Elo {event['elo']:+.0f}"
        self._bar.unit = " " + ", ".join(filter(None, self._parts.values()))
        self._bar.refresh()

    def say(self, line: str) -> None:
        (print if self._bar is None else self._bar.write)(line, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
