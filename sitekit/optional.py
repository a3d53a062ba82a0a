"""PyTorch is too large to ask of every contributor, so blocks that use it may be skipped."""

import importlib.util

from sitekit.names import names
from sitekit.source import Block, Source

REASON = "this needs PyTorch, which `make torch` installs"


def is_installed() -> bool:
    return importlib.util.find_spec("torch") is not None


def torch_blocks(source: Source) -> list[Block]:
    """The blocks that import PyTorch, or use a name from a block that does."""
    found: list[Block] = []
    for block in source.snippets:
        used = names(block.code)
        if "torch" in used.imports or used.reads & defined_by(found):
            found.append(block)
    return found


def defined_by(blocks: list[Block]) -> set[str]:
    return {name for block in blocks for name in names(block.code).defines}
