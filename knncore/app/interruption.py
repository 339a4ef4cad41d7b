"""Ending a request before its handler returns."""


class RequestInterrupted(BaseException):
    """Unwinds a handler, past any `except Exception`, with the reply to send instead."""

    def __init__(self, reply: dict[str, object]) -> None:
        self.reply = reply
