"""EnvPool's Connect Four, with its random actions drawn by NumPy."""

import envpool
import numpy as np
from timing import Work, main

# Row m lists the legal columns of mask m over and over, so that any of its 420 places is a fair
# draw: each count of columns from 1 to 7 divides 420.
DRAWS = np.array(
    [np.resize([c for c in range(7) if mask >> c & 1] or [0], 420) for mask in range(128)], np.int32
)
BITS = (1 << np.arange(7)).astype(np.uint8)


def steps(games: int, batch: int) -> Work:
    """With a `batch` smaller than `games`, the pool runs in its asynchronous mode."""
    pool = envpool.make(
        "ConnectFour-v1", "gymnasium", num_envs=games, batch_size=batch, num_threads=1
    )
    random = np.random.default_rng(1)
    pool.async_reset()

    def work() -> int:
        info = pool.recv()[-1]
        masks = info["legal_action_mask"].view(np.uint8) @ BITS
        pool.send(DRAWS[masks, random.integers(420, size=batch)], info["env_id"])
        return batch

    return work


if __name__ == "__main__":
    main({"steps": steps})
