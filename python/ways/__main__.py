"""The `ways` command."""

import signal
import sys

from ways import _engine


def main() -> None:
    # Python's handler would only take note of a Ctrl-C, for a moment that never comes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # With -P, no file in the current folder stands in for a module that the package imports.
    _engine.command_line([sys.executable, "-P", "-m", "ways"], sys.argv[1:])


if __name__ == "__main__":
    main()
