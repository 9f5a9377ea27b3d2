"""Telling what this machine lacks from what a script did wrong. A lack is never a score."""

import os
import re
import threading

from grader.sandbox.records import Program, Run

_OWN_DOING = re.compile(
    r"(Assertion|Attribute|EOF|FileNotFound|Indentation|Index|Key|LinAlg|Name|Syntax|Tab|Type"
    r"|UnboundLocal|Value|ZeroDivision)Error|MissingFunction"
)
"""No lack of memory, descriptors or disk raises these."""
_CATCHES_A_LACK = re.compile(rb"except\s*:|except[ (].{0,200}(Exception|(Memory|OS|IO)Error)")


class Lost(Exception):
    """A process ended, or never started, through no act of the script. The work can be retried."""


def may_have_lacked(program: Program, run: Run) -> bool:
    """Whether the run might have gone otherwise with all that the exercise promises."""
    if any(map(_CATCHES_A_LACK.search, (program.source, *program.modules.values()))):
        return True
    crashes = [*run.failed_cells, *filter(None, [run.crash])]
    if any(not _OWN_DOING.fullmatch(crash.type) for crash in crashes):
        return True
    return not run.finished and not run.crash and run.limit not in ("output", "wall")


def check_threads(program: Program, run: Run) -> None:
    """If the script could not start a thread, see whether this machine has any to give."""
    crashes = [*run.failed_cells, *filter(None, [run.crash])]
    if not any("start new thread" in crash.message for crash in crashes):
        return
    done = threading.Event()
    try:
        for _ in range(program.limits.threads + 1):
            threading.Thread(target=done.wait, daemon=True).start()
    except RuntimeError:
        raise Lost("this machine allows too few threads (see `ulimit -u`)") from None
    finally:
        done.set()


def no_space(folder: str) -> Lost:
    return Lost(f"no space is left in {os.path.dirname(os.path.dirname(folder))}")
