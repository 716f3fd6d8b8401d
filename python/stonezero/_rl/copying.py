"""What ``copy.copy`` does to an environment."""

import copy
from typing import TypeVar

T = TypeVar("T")


def independent_copy(env: T, *shared: object) -> T:
    """A copy that plays on apart from `env`, but still uses the `shared` objects, such as a net.

    Python's own shallow copy would share the games, so that stepping one would step both.
    """
    return copy.deepcopy(env, {id(each): each for each in shared})
