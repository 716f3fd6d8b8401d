"""``python -m stonezero`` is the ``stonezero`` command."""

from _stonezero_command import main

if __name__ == "__main__":
    main()
