"""The exception for invalid user input."""

from knncore.messages import message, render


class InputError(ValueError):
    """Invalid input. `message` is translatable and names the cause; `str()` renders it in English."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code)
        self.message = message(code, **values)

    def __str__(self) -> str:
        return render(self.message)
