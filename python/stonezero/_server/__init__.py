"""The server behind ``stonezero serve``. docs/web.md describes its routes, limits and database.

Each folder uses only those before it: common, games, storage, network, live. `app` holds the
routes, and `server` the process.
"""
