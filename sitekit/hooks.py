"""MkDocs hooks, for the one job that a Markdown extension cannot do: adding files to the site."""

from pathlib import PurePosixPath

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from nbclient.exceptions import CellExecutionError

from sitekit import assets, gallery, labs, notebooks
from sitekit.extension import without_comments
from sitekit.figures import Drawing
from sitekit.source import PageError, Source

_drawings: dict[str, dict[str, Drawing]] = {}


def on_files(files: Files, config: MkDocsConfig) -> None:
    sources = [Source(file.src_uri, file.content_string) for file in files.documentation_pages()]
    try:
        _drawings.update(gallery.draw([source for source in sources if not source.is_lab]))
    except PageError as error:
        raise PluginError(str(error)) from error
    for address, content in assets.bundle().items():
        files.append(File.generated(config, address, content=content))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    source = Source(page.file.src_uri, markdown)
    if "description" in page.meta:
        page.meta["description"] = without_comments(page.meta["description"])
    if "jupyter" in page.meta:
        download = source.path.removesuffix(".md") + ".ipynb"
        content = notebooks.notebook(source, config.site_url)
        files.append(File.generated(config, download, content=content))
        page.meta["notebook"] = download
        markdown, _drawings[source.path] = _run_lab(source, page, config, files)
    return _write_figures(markdown, PurePosixPath(source.path), config, files)


def on_page_content(html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    listing = '<details class="mkdocstrings-source"'
    return html.replace(listing, f"{listing} data-search-exclude")


def _run_lab(
    source: Source, page: Page, config: MkDocsConfig, files: Files
) -> tuple[str, dict[str, Drawing]]:
    # mkdocs-jupyter has replaced this page's render method. Take that, and leave MkDocs its own.
    render_notebook = vars(page).pop("render")

    def convert() -> str:
        render_notebook(config, files)
        return page.content or ""

    try:
        return labs.fill_in(source, labs.execute(source, convert))
    except (PageError, CellExecutionError) as error:
        raise PluginError(f"{source.path}: {error}") from error


def _write_figures(markdown: str, path: PurePosixPath, config: MkDocsConfig, files: Files) -> str:
    """Add the page's figures to the site, and point its images at them."""
    for name, drawing in _drawings[str(path)].items():
        stem = f"figures/{path.stem}-{name}"
        for scheme, svg in (("light", drawing.light), ("dark", drawing.dark)):
            files.append(File.generated(config, f"{path.parent / stem}-{scheme}.svg", content=svg))
        sized = f"]({stem}.svg){{ width={drawing.width} height={drawing.height} }}"
        markdown = markdown.replace(f"]({name}.svg)", sized).replace(sized + "{", sized[:-1])
    return markdown
