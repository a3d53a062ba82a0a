"""Find the numbers that a reader sees in a page's prose, and the comments that follow them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from sitekit.source import Source, blank

CODE_OR_COMMENT = re.compile(
    r"(?P<ticks>`+)(?P<code>(?:(?!\n\s*\n).)+?)(?P=ticks)(?!`)|<!--(?P<comment>.*?)-->", re.S
)
MATHS = re.compile(r"\$\$.+?\$\$|(?<!\\)\$(?:(?!\n\s*\n)[^$])+\$", re.S)

_NUMERAL = re.compile(
    r"""
    (?:(?<![\w)\]}%])(?P<minus>[-−]))?
    (?<![A-Za-z0-9])(?<![0-9]\.)
    (?P<digits>[0-9]{1,3}(?:(?:,|\{,\})[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*\.[0-9]+|[0-9]+)
    (?:[eE](?P<e>[-+−]?[0-9]+)|\s*(?:×|\\times)\s*10\^\{?(?P<power>[-−]?[0-9]+)\}?)?
    (?P<percent>[ \u00a0\u202f]?\\?%|\ per\ ?cent\b)?
    """,
    re.X,
)
# Markup that holds digits and is not read as a number.
_MARKUP = re.compile(
    r"""
      \]\([^)\s]*                           # where a link goes
    | ^\[[^\]]+\]:[ ]+(?:https?://|\S+\.md)\S* | \[\^[^\]]+\] | <https?://[^>]+>
    | \{:?[ ]*(?:[.#]|data-)[A-Za-z][^}\n]*\}  # attribute lists
    | &\#?\w+;
    | ^[ \t>]*[0-9]+\.(?=[ ])               # list markers
    """,
    re.X | re.M,
)
_TAG = re.compile(r"</?[a-z][\w-]*(?:\s[^<>]*)?>")
_ALL_BUT_LABELS = re.compile(r'((?<=alt=")[^"]*|(?<=title=")[^"]*|(?<=aria-label=")[^"]*)|.', re.S)
# Within a formula: one-digit powers and indices, spacing, and letters that touch a number.
_NOTATION = re.compile(
    r"""
      (?P<keep>[0-9]\s*\\times\s*10\^\{?-?[0-9]+\}?|[0-9][eE][-+]?[0-9])
    | [_^](?:[0-9]|\{-?[0-9](?:/[0-9])?\}) | (?<=_)\{[a-z]?[0-9,=]{1,3}\}
    | \\\\\[[^\]]*\] | \\begin\{\w+\} | \\[A-Za-z]+(?=-) | [A-Za-z](?=[0-9.])
    """,
    re.X,
)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)


@dataclass(frozen=True)
class Numeral:
    """A number as written. ``value`` keeps its digits, so 1.50 differs from 1.5."""

    start: int
    end: int
    text: str
    value: Decimal
    is_percentage: bool

    @property
    def needs_binding(self) -> bool:
        """All but the whole numbers from −9 to 9, which are as often notation as results."""
        return not re.fullmatch(r"[-−]?[0-9]", self.text)


@dataclass(frozen=True)
class Comment:
    start: int
    text: str


def comments(source: Source) -> list[Comment]:
    found = CODE_OR_COMMENT.finditer(source.prose)
    return [Comment(m.start(), m["comment"].strip()) for m in found if m["comment"] is not None]


def visible(source: Source) -> str:
    """The page with everything blanked out but the words and numbers that it shows."""

    def inline(match: re.Match[str]) -> str:  # a number does not escape by wearing backticks
        bare_number = match["code"] and re.fullmatch(r"[-−0-9.,%e ]+", match["code"])
        return match[0] if bare_number else blank(match[0])

    def keep_first_group(match: re.Match[str]) -> str:
        return match[1] or blank(match[0])

    def front_matter(match: re.Match[str]) -> str:
        shown = r"^((?:title|description):.*(?:\n .*)*)|^.*"
        return re.sub(shown, keep_first_group, match[0], flags=re.M)

    text = _FRONT_MATTER.sub(front_matter, CODE_OR_COMMENT.sub(inline, source.prose))
    formulas = [(m.start(), m.end(), m[0]) for m in MATHS.finditer(text)]
    text = MATHS.sub(lambda m: "$" * len(m[0]), text)
    text = _TAG.sub(lambda tag: _ALL_BUT_LABELS.sub(keep_first_group, tag[0]), text)
    text = _MARKUP.sub(lambda m: blank(m[0]), text)
    for start, end, formula in formulas:
        text = text[:start] + _NOTATION.sub(keep_first_group, formula) + text[end:]
    return text


def numerals(source: Source) -> list[Numeral]:
    found = []
    for match in _NUMERAL.finditer(visible(source)):
        sign = "-" if match["minus"] else ""
        digits = re.sub(r"[{,}]", "", match["digits"])
        exponent = (match["e"] or match["power"] or "0").replace("−", "-")
        value = Decimal(f"{sign}{digits}e{exponent}")
        found.append(Numeral(match.start(), match.end(), match[0], value, bool(match["percent"])))
    return found
