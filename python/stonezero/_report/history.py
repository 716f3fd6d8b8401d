"""Which settings trained which iterations of a run, from its history.json."""

from typing import Any, NamedTuple

POSITIONS = "selfplay.positions"  # left out where there are none


class Stage(NamedTuple):
    first: int  # iteration
    last: int
    settings: dict[str, str]  # by dotted key


def stages(file: dict[str, Any], last_iteration: int) -> list[Stage]:
    """Those that have trained something, or else the first."""
    if file["format_version"] != 1:
        raise ValueError("a newer StoneZero wrote it")
    kept = [each for each in file["stages"] if each["first_iteration"] <= max(last_iteration, 1)]
    ends = [each["first_iteration"] - 1 for each in kept[1:]] + [last_iteration]
    return [
        Stage(int(each["first_iteration"]), end, {k: str(v) for k, v in each["settings"].items()})
        for each, end in zip(kept, ends, strict=True)
    ]


def changes(found: list[Stage]) -> list[str]:
    """For each stage, its iterations and its values of the settings that ever changed."""
    named = {key: None for stage in found for key in stage.settings}
    # A key that a later release has added is no change.
    keys = [key for key in named if key in found[0].settings or key == POSITIONS]
    changed = [key for key in keys if len({stage.settings.get(key) for stage in found}) > 1]
    return [
        f"iterations {stage.first:,} to {stage.last:,}: "
        + ", ".join(f"{key}={stage.settings.get(key, '')}" for key in changed)
        for stage in found
        if changed
    ]
