"""What a rebuild reuses is what it would have made afresh."""

from types import SimpleNamespace

import pygments
import pytest
from jinja2 import DictLoader, Environment
from material.plugins.search.plugin import SearchIndex
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from sitekit import reuse


def test_an_edited_template_is_compiled_again():
    for text in "one", "one", "two":
        env = Environment(loader=DictLoader({"page": text}), bytecode_cache=reuse.TEMPLATES)
        assert env.get_template("page").render() == text


@pytest.mark.parametrize(
    "change",
    [{"content": "<p>two</p>"}, {"title": "B"}, {"meta": {"search": {"boost": 2}}}, {"url": "b/"}],
    ids=lambda change: next(iter(change)),
)
def test_an_edited_page_is_indexed_again(change):
    def entries(index, fields):
        index.add_entry_from_context(SimpleNamespace(**fields))
        return index.entries

    page = {"url": "a/", "title": "A", "content": "<p>one</p>", "meta": {}, "toc": []}
    before = entries(reuse.IndexOfChangedPages(), page)
    after = entries(reuse.IndexOfChangedPages(), page | change)
    assert before != after == entries(SearchIndex(), page | change)


def test_code_is_coloured_again_if_it_or_its_options_change():
    for code, language, options in [
        ("x = 1", "python", {}),
        ("x = 2", "python", {}),
        ("x = 2", "text", {}),
        ("x = 2", "text", {"hl_lines": [1]}),
    ]:
        inputs = code, get_lexer_by_name(language), HtmlFormatter(**options)
        assert reuse.highlight(*inputs) == pygments.highlight(*inputs)
