"""Work that a rebuild under `mkdocs serve` need not repeat.

Each result is filed under the whole of its input, so none can hide a change.
"""

from typing import Any

import pygments  # type: ignore[import-untyped]
import pymdownx.highlight  # type: ignore[import-untyped]
from jinja2.bccache import Bucket, BytecodeCache
from material.plugins.search.plugin import SearchIndex  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page


class CompiledTemplates(BytecodeCache):
    """Jinja itself drops any whose source has changed."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        if bucket.key in self._code:
            bucket.bytecode_from_string(self._code[bucket.key])

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


TEMPLATES = CompiledTemplates()

_entries: dict[str, tuple[object, list[Any]]] = {}  # by the page's address
_highlighted: dict[object, str] = {}


class IndexOfChangedPages(SearchIndex):  # type: ignore[misc]
    """Parses a page's HTML only if it differs from last time."""

    def add_entry_from_context(self, page: Page) -> None:
        inputs = page.content, page.title, repr(page.meta), str(page.toc)
        if page.url not in _entries or _entries[page.url][0] != inputs:
            alone = SearchIndex(**self.config)
            alone.add_entry_from_context(page)
            _entries[page.url] = inputs, alone.entries
        self.entries += _entries[page.url][1]


def highlight(code: str, lexer: Any, formatter: Any) -> str:
    """Stands in for the Pygments function of this name."""
    inputs = code, *((type(tool), repr(tool.options)) for tool in (lexer, formatter))
    if inputs not in _highlighted:
        _highlighted[inputs] = pygments.highlight(code, lexer, formatter)
    return _highlighted[inputs]


def install(config: MkDocsConfig) -> None:
    """Have the plugins of this build use all of the above."""
    plugins: Any = config.plugins
    search = plugins["material/search"]
    search.search_index = IndexOfChangedPages(**search.config)
    plugins["mkdocstrings"].get_handler("python").env.bytecode_cache = TEMPLATES
    pymdownx.highlight.highlight = highlight
