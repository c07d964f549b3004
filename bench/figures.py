"""What a benchmark reports, and how it is printed."""

import operator
from dataclasses import dataclass, field, replace
from typing import Any

COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge}
QUIET_CORES = 0.3


@dataclass
class Figure:
    name: str
    value: float
    # Such as ("<=", 1.0). It applies to the ratio if there is a baseline, and else to the value.
    target: tuple[str, float] | None = None
    baseline: tuple[str, float] | None = None

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline[1] if self.baseline and self.baseline[1] else None

    @property
    def met(self) -> bool | None:
        if not self.target:
            return None
        judged = self.ratio if self.baseline else self.value
        return judged is not None and bool(COMPARISONS[self.target[0]](judged, self.target[1]))

    def target_text(self) -> str:
        return f"{self.target[0]} {self.target[1]:g}{'x' if self.baseline else ''}" if self.target else ""

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "value": self.value,
            "baseline": {"name": self.baseline[0], "value": self.baseline[1]} if self.baseline else None,
            "ratio": self.ratio,
            "target": self.target_text() or None,
            "met": self.met,
        }


@dataclass
class Row:
    """One benchmark. With any problem its load was not delivered, and its figures prove nothing."""

    name: str
    figures: list[Figure] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    other_cores: float = 0  # How many were kept busy by other programs meanwhile.

    @property
    def passed(self) -> bool:
        return not self.problems and all(figure.met is not False for figure in self.figures)

    def as_json(self) -> dict[str, Any]:
        figures = [figure.as_json() for figure in self.figures]
        return {
            "name": self.name,
            "valid": not self.problems,
            "problems": self.problems,
            "other_cores": self.other_cores,
            "figures": figures,
        }

    def as_text(self) -> str:
        lines = [line(self.name, "value", "baseline", "ratio", "target", "")]
        for figure in self.figures:
            baseline = f"{number(figure.baseline[1])} {figure.baseline[0]}" if figure.baseline else ""
            ratio = "" if figure.ratio is None else f"{figure.ratio:.2f}x"
            verdict = (
                "" if not figure.target else "invalid" if self.problems else "met" if figure.met else "MISSED"
            )
            lines.append(
                line(f"  {figure.name}", number(figure.value), baseline, ratio, figure.target_text(), verdict)
            )
        if self.other_cores > QUIET_CORES:
            lines.append(
                f"  NOISY: other programs used {self.other_cores:.1f} cores, which distorts both sides"
            )
        return "\n".join(lines + [f"  INVALID: {problem}" for problem in self.problems]) + "\n"


def prefixed(prefix: str, figures: list[Figure]) -> list[Figure]:
    return [replace(figure, name=f"{prefix}: {figure.name}") for figure in figures]


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.2f}"


def line(name: str, value: str, baseline: str, ratio: str, target: str, verdict: str) -> str:
    return f"{name:<48}{value:>9}  {baseline:<24}{ratio:>7}  {target:<9}{verdict}".rstrip()
