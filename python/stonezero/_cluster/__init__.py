"""Self-play on a Dask cluster. The trainer starts `command` in a process of its own."""

import asyncio
import importlib.util
import logging

from stonezero._cluster.link import Link


def command(address: str) -> None:
    if not logging.getLogger("stonezero").isEnabledFor(logging.INFO):
        # Without --verbose, the run alone says what happens to the cluster. Dask sets the levels of
        # its own loggers, but not this one for all.
        logging.disable(logging.ERROR)
    asyncio.run(_serve(address))


async def _serve(address: str) -> None:
    link = await Link.open()
    try:
        if importlib.util.find_spec("distributed") is None:
            raise RuntimeError("--cluster needs Dask: pip install 'stonezero[cluster]'")
        from stonezero._cluster.driver import drive

        await drive(address, link)
    except ValueError as error:
        link.send("refusal", text=str(error))
    except (OSError, RuntimeError) as error:
        link.send("failure", text=str(error))
    await link.flush()
