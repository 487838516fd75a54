"""Findings as the text of an exception or a warning."""

import inspect
import warnings

_MOST_SHOWN = 20

Finding = tuple[bool, str, str]  # Whether it is an error, its place, and its text.


def errors_in(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding[0]]


def summary(findings: list[Finding]) -> str:
    lines = [f"{path}: {text}" if path else text for _, path, text in findings[:_MOST_SHOWN]]
    if len(findings) > _MOST_SHOWN:
        lines.append(f"and {len(findings) - _MOST_SHOWN} more")
    return "\n".join(lines)


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """Blames the first caller that is outside the package."""
    level, frame = 1, inspect.currentframe()
    while frame and str(frame.f_globals.get("__name__")).partition(".")[0] == "onnxwire":
        level, frame = level + 1, frame.f_back
    warnings.warn(text, category, stacklevel=level)
