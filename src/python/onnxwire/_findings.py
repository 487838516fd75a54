"""Findings as the text of an exception."""

_MOST_SHOWN = 20


def summary(findings: list[tuple[bool, str, str]]) -> str:
    lines = [f"{path}: {text}" if path else text for _, path, text in findings[:_MOST_SHOWN]]
    if len(findings) > _MOST_SHOWN:
        lines.append(f"and {len(findings) - _MOST_SHOWN} more")
    return "\n".join(lines)
