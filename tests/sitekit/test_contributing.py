from sitekit import ROOT, bindings, checks, snippets
from sitekit.source import Block, Source


def test_the_sample_pages_in_contributing_pass_every_check():
    guide = Source("CONTRIBUTING.md", (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8"))
    samples = [block for block in guide.blocks if block.language == "markdown"]
    assert samples
    for sample in samples:
        source = Source(guide.path, sample.text, sample.line + 1)
        assert checks.faults(source) == []
        with snippets.session() as namespace:
            for step in checks.steps(source):
                (snippets.run if isinstance(step, Block) else bindings.check)(
                    source, step, namespace
                )
