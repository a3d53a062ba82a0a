"""MkDocs hooks, for the one job that a Markdown extension cannot do: adding files to the site."""

from pathlib import PurePosixPath

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from sitekit import assets, gallery
from sitekit.extension import without_comments
from sitekit.figures import Drawing
from sitekit.source import PageError, Source

_drawings: dict[str, dict[str, Drawing]] = {}


def on_files(files: Files, config: MkDocsConfig) -> None:
    sources = [Source(file.src_uri, file.content_string) for file in files.documentation_pages()]
    try:
        _drawings.update(gallery.draw(sources))
    except PageError as error:
        raise PluginError(str(error)) from error
    for address, content in assets.bundle().items():
        files.append(File.generated(config, address, content=content))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """Write the page's figures, and point its images at them."""
    if "description" in page.meta:
        page.meta["description"] = without_comments(page.meta["description"])
    path = PurePosixPath(page.file.src_uri)
    for name, drawing in _drawings[page.file.src_uri].items():
        stem = f"figures/{path.stem}-{name}"
        for scheme, svg in (("light", drawing.light), ("dark", drawing.dark)):
            files.append(File.generated(config, f"{path.parent / stem}-{scheme}.svg", content=svg))
        sized = f"]({stem}.svg){{ width={drawing.width} height={drawing.height} }}"
        markdown = markdown.replace(f"]({name}.svg)", sized).replace(sized + "{", sized[:-1])
    return markdown
