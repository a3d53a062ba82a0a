"""Make each page, and each module's docstrings, a file of tests for pytest."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pytest

from sitekit import bindings, checks, optional, snippets
from sitekit.bindings import Claim
from sitekit.source import Block, PageError, Source, docstrings


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix == ".md":
        return PageFile.from_parent(parent, path=file_path)
    if file_path.suffix == ".py" and file_path.is_relative_to(parent.config.rootpath / "covguide"):
        return DocstringFile.from_parent(parent, path=file_path)
    return None


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    tally: Counter[str] = Counter()
    for report in terminalreporter.stats.get("passed", []):
        tally.update(dict(report.user_properties))
    if +tally:
        terminalreporter.write_line("; ".join(f"{what}: {n}" for what, n in (+tally).items()))


class PageFile(pytest.File):
    def collect(self) -> Iterator[pytest.Collector]:
        source = Source(self.nodeid, self.path.read_text(encoding="utf-8"))
        yield Text.from_parent(self, name="page", source=source)


class DocstringFile(pytest.File):
    def collect(self) -> Iterator[pytest.Collector]:
        for source in docstrings(self.nodeid, self.path.read_text(encoding="utf-8")):
            if any(sign in source.text for sign in (">>>", "```", "~~~")):
                name = f"docstring-{source.first_line}"
                yield Text.from_parent(self, name=name, source=source)


class Text(pytest.Collector):
    """A page or a docstring, whose steps share a namespace."""

    def __init__(self, *, source: Source, **node: Any) -> None:
        super().__init__(**node)
        self.source = source

    def collect(self) -> Iterator[pytest.Item]:
        yield Check.from_parent(self, name="source", step=None)
        # If the page cannot be read this far, the check of its source says why.
        with suppress(PageError, SyntaxError, ValueError):
            skipped = [] if optional.is_installed() else optional.torch_blocks(self.source)
            for step in checks.steps(self.source):
                kind = "block" if isinstance(step, Block) else "number"
                # The column makes the name unique. In parallel runs, namesakes are run only once.
                column = step.start - self.source.text.rfind("\n", 0, step.start)
                name = f"{kind}-{self.source.line(step.start)}-{column}"
                check = Check.from_parent(self, name=name, step=step)
                if step in skipped or (
                    isinstance(step, Claim) and step.reads & optional.defined_by(skipped)
                ):
                    check.add_marker(pytest.mark.skip(reason=optional.REASON))
                yield check

    def setup(self) -> None:
        self._stack = ExitStack()
        self.namespace = self._stack.enter_context(snippets.session())

    def teardown(self) -> None:
        self._stack.close()


class Check(pytest.Item):
    parent: Text

    def __init__(self, *, step: Block | Claim | None, **node: Any) -> None:
        super().__init__(**node)
        self.step = step

    def runtest(self) -> None:
        source, namespace = self.parent.source, self.parent.namespace
        if isinstance(self.step, Block):
            drawing = snippets.run(source, self.step, namespace)
            tally = {"blocks run": 1, "figures drawn": int(drawing is not None)}
        elif isinstance(self.step, Claim):
            tally = {"numbers bound": bindings.check(source, self.step, namespace)}
        else:
            check = checks.faults if source.is_page else snippets.faults
            if faults := list(check(source)):
                raise PageError("\n".join(map(str, faults)))
            marks = sum(not claim.is_binding for claim in bindings.claims(source))
            tally = {"pages": int(source.is_page), "numbers not computed": marks}
        self.user_properties += tally.items()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, PageError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        source = self.parent.source
        return self.path, source.line(self.step.start if self.step else 0) - 1, self.name
