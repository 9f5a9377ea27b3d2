"""The `grader` command."""

import gc
import sys

RUNS_CODE = {"check", "grade", "watch", "serve", "verify"}


def main() -> None:
    # Loading numpy takes as long as all our other imports, so let it begin on another core.
    words = sys.argv[1:]
    if words and words[0] in RUNS_CODE and {"--no-sandbox", "--help"}.isdisjoint(words):
        from grader.sandbox.launch import prestart

        prestart()

    # Imports make many objects and no garbage. Collecting among them is a tenth of a `check`.
    gc.set_threshold(50_000)
    from grader.cli import cli

    try:
        cli(prog_name="grader")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
