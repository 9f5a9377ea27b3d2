"""Making other people's text safe to show."""


def printable(text: str, keep: str = "\n\t") -> str:
    """Spell out control and invisible characters, which could hide or drive a terminal."""
    if text.replace("\n", "" if "\n" in keep else "\n").isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
