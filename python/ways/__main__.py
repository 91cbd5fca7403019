"""The `ways` command."""

import signal
import sys

from ways import _engine


def main() -> None:
    # Python's handler would only take note of a Ctrl-C, for a moment that never comes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _engine.command_line(["ways", *sys.argv[1:]])


if __name__ == "__main__":
    main()
