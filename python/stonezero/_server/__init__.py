"""The server behind ``stonezero serve``. docs/web.md describes its routes, limits and database."""
