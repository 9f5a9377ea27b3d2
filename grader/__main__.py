"""The `grader` command."""

import sys

RUNS_CODE = {"check", "grade", "watch", "serve", "verify"}


def main() -> None:
    # Loading numpy takes as long as all our other imports, so let it begin on another core.
    words = sys.argv[1:]
    if words and words[0] in RUNS_CODE and {"--no-sandbox", "--help"}.isdisjoint(words):
        from grader.sandbox.launch import prestart

        prestart()

    from grader.cli import cli

    cli(prog_name="grader")


if __name__ == "__main__":
    main()
