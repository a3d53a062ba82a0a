"""Every check on a page, in the order in which they must be made."""

from collections.abc import Iterator

from sitekit import bindings, figures, rendering, snippets
from sitekit.bindings import Claim
from sitekit.names import names
from sitekit.source import Block, PageError, Source


def faults(source: Source) -> list[PageError]:
    """What is wrong with a page before any of it has run."""
    checkers = (snippets, bindings, figures, rendering)
    return [fault for checker in checkers for fault in checker.faults(source)]


def steps(source: Source) -> Iterator[Block | Claim]:
    """The page's blocks and bindings in reading order, but for bindings that come early.

    A page may work a number out by hand before it shows the code, so a binding that uses a name
    not yet defined waits for the block that defines it.
    """
    defined: set[str] = set()
    waiting = [claim for claim in bindings.claims(source) if claim.is_binding]
    for block in source.snippets:
        ready = [c for c in waiting if c.start < block.start and c.reads <= defined]
        waiting = [claim for claim in waiting if claim not in ready]
        yield from ready
        yield block
        defined |= names(block.code).defines
    yield from waiting
