"""Plain-text tables."""

from collections.abc import Mapping, Sequence


def text_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Rows in columns: the first `text_columns` flush left, and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def settings_line(settings: Mapping[str, object]) -> str:
    """What goes with every table of scores: the settings under which they hold."""
    return ", ".join(f"{name}: {value}" for name, value in settings.items())
