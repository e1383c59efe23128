"""The start of the command `unweave`, and of `python -m unweave`."""

import sys


def main() -> None:
    # Imports take most of a short run, and click answers Ctrl-C only once it is loaded.
    try:
        from unweave import cli

        cli.main(prog_name="unweave")
    except KeyboardInterrupt:
        sys.exit("\nAborted!")


if __name__ == "__main__":
    main()
