"""What builds and checks the pages of the site. It is never shipped."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
