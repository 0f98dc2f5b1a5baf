"""The one way that a rule says no."""


class RefusalError(Exception):
    """An action was refused, with a stable code and a sentence that a person can act on."""

    retry_after: int | None = None  # Seconds, for the header of that name.

    def __init__(self, code: str, message: str, *, status: int = 400) -> None:
        super().__init__(message)
        self.code, self.message, self.status = code, message, status

    def again(self) -> "RefusalError":
        """Return a copy to raise: one that is raised again keeps the frames of every raise."""
        return RefusalError(self.code, self.message, status=self.status)
