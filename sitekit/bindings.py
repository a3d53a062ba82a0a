"""Hold each number in the prose to an expression: ``0.775<!-- = r -->``."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np

from sitekit.names import names
from sitekit.numerals import Numeral, comments, numerals, visible
from sitekit.source import PageError, Source

# The reasons that a number may give for not being computed.
MARKS = ("year", "cited", "chosen", "name")

_IN_WORDS = re.compile(
    r"\b(ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty)\b",
    re.I,
)


@dataclass(frozen=True)
class Claim:
    """A comment, with the numbers between it and the comment or paragraph break before it."""

    start: int
    text: str
    numerals: list[Numeral]

    @property
    def is_binding(self) -> bool:
        return self.text.startswith("=")

    @property
    def expression(self) -> str:
        return " ".join(self.text.removeprefix("=").split())

    @property
    def reads(self) -> frozenset[str]:
        return names(self.expression).reads - set(vars(builtins))


def claims(source: Source) -> list[Claim]:
    found: list[Claim] = []
    numbers = numerals(source)
    breaks = [m.end() for m in re.finditer(r"\n[ \t>]*\n", source.text)]
    for comment in comments(source):
        limits = [b for b in breaks if b <= comment.start] + [c.start for c in found[-1:]]
        since = max(limits, default=0)
        before = [n for n in numbers if since <= n.start < comment.start]
        found.append(Claim(comment.start, comment.text, before))
    return found


def faults(source: Source) -> Iterator[PageError]:
    """What can be seen without running the page. `check` finds the rest."""
    accounted: set[Numeral] = set()
    for claim in claims(source):
        line = source.line(claim.start)
        if claim.is_binding:
            accounted.update(claim.numerals)
            try:
                ast.parse(claim.expression, mode="eval")
            except SyntaxError:
                yield source.fault(line, f"{claim.expression!r} is not a Python expression")
        elif claim.text not in MARKS:
            yield source.fault(line, f"<!-- {claim.text} --> is neither a binding nor a mark")
        elif not claim.numerals:
            yield source.fault(line, f"<!-- {claim.text} --> follows no number")
        else:
            accounted.add(claim.numerals[-1])
    for number in numerals(source):
        if number.needs_binding and number not in accounted:
            yield _unbound(source, number)
    for word in _IN_WORDS.finditer(visible(source)):
        yield source.fault(source.line(word.start()), f"write {word[0]!r} in digits, and bind it")


def check(source: Source, claim: Claim, namespace: dict[str, Any]) -> int:
    """Hold the last numbers before a binding to its values, in order. Return how many it bound."""
    __tracebackhide__ = True
    line = source.line(claim.start)
    tree = ast.parse(claim.expression, mode="eval").body
    terms: list[tuple[ast.expr, float | None]] = []
    for term in tree.elts if isinstance(tree, ast.Tuple | ast.List) else [tree]:
        code = ast.unparse(term)
        if code == "...":
            terms.append((term, None))
            continue
        if not names(code).reads - set(vars(builtins)):
            raise source.fault(line, f"{code} computes nothing: it uses no name from the page")
        try:
            values = np.asarray(eval(code, dict(namespace)), dtype=float).ravel()
        except Exception as error:
            raise source.fault(line, f"{code} raises {error!r}") from error
        terms += [(term, value) for value in values.tolist()]

    spare = len(claim.numerals) - len(terms)
    if spare < 0 or not terms:
        raise source.fault(
            line,
            f"the text says [{', '.join(n.text for n in claim.numerals)}], but "
            f"{claim.expression} gives {len(terms)} values: {[value for _, value in terms]}",
        )
    for number, (term, value) in zip(claim.numerals, [(tree, None)] * spare + terms, strict=True):
        line, code = source.line(number.start), ast.unparse(term)
        if value is None:
            if number.needs_binding:
                raise _unbound(source, number)
        elif number.needs_binding and abs(value) in _literals(term):
            raise source.fault(line, f"{code} computes nothing: it repeats {number.text}")
        elif not agrees(number, value):
            gives = f"{100 * value:.10g}%" if number.is_percentage else f"{value:.10g}"
            raise source.fault(line, f"the text says {number.text}, but {code} gives {gives}")
    return sum(value is not None for _, value in terms)


def agrees(number: Numeral, value: float) -> bool:
    """Whether ``value`` rounds to the digits shown. Halves go away from zero, as at school."""
    if not np.isfinite(value):
        return False
    # Rounding error in the last bits must not decide a half, unless those bits are on show.
    kept = max(13, len(number.value.as_tuple().digits))
    exact = Context(prec=kept).create_decimal(Decimal(value) * (100 if number.is_percentage else 1))
    return exact.quantize(number.value, ROUND_HALF_UP, Context(prec=999)) == number.value


def _literals(term: ast.expr) -> set[float]:
    """The constants written in an expression, as numbers, as percentages or in quotes."""
    written = [str(node.value) for node in ast.walk(term) if isinstance(node, ast.Constant)]
    numbers = {abs(float(w)) for w in written if re.fullmatch(r"-?[0-9.]*[0-9](e[-+]\d+)?", w)}
    return numbers | {number / 100 for number in numbers if number != 100}


def _unbound(source: Source, number: Numeral) -> PageError:
    marks = ", ".join(f"<!-- {mark} -->" for mark in MARKS)
    return source.fault(
        source.line(number.start),
        f"{number.text} is not bound. Follow it with <!-- = expression -->, or with one of {marks}",
    )
