"""Options that several commands share."""

import click

no_sandbox = click.option(
    "--no-sandbox",
    "sandbox",
    flag_value=False,
    default=True,
    help="Run scripts unconfined. Only for code that you trust.",
)
