"""The errors that the library raises on purpose."""


class ProblemError(ValueError):
    """A problem that is ill-formed or too large, or a quantity that does not exist for it.

    `option` is the option at fault and `name` the data item at fault, where there is one.
    """

    def __init__(self, message: str, *, option: str | None = None, name: str | None = None) -> None:
        super().__init__(message)
        self.option = option
        self.name = name


class TooLarge(ProblemError):
    """Work that would take too long."""
