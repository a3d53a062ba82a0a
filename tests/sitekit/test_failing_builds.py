"""A fault in a page must stop the build, and not only the tests."""

import subprocess
import sys

import pytest

from sitekit import ROOT

LAB = "---\njupyter:\n  kernelspec: { name: python3, language: python, display_name: Py }\n---\n\n"
FAILING = "```python\n1 / 0\n```\n\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [("labs/lab.md", LAB + FAILING), ("index.md", FAILING + "![Alt](figure.svg)\n")],
    ids=["lab", "figure"],
)
def test_failing_code_fails_the_build(tmp_path, path, text):
    (tmp_path / "docs/labs").mkdir(parents=True)
    (tmp_path / "docs" / path).write_text(text)
    settings = f"docs_dir: {tmp_path}/docs\nsite_dir: {tmp_path}/site\nnav: [{path}]\n"
    build = subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--config-file", "-"],
        input=f"INHERIT: {ROOT}/mkdocs.yml\n{settings}",
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert build.returncode != 0
    assert path in build.stderr
    assert "ZeroDivisionError" in build.stderr
