"""Numbered lines that can be looked at ahead of time and put back, in bounded memory."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, TextIO

from tesc_shared.errors import BadInput

MAX_ROW_CHARS = 2_000_000

_HEAD_LINES = 60


class Line(NamedTuple):
    """`text` has no line end. Of a line past MAX_ROW_CHARS, only the start is kept."""

    number: int
    text: str


class Lines(Iterator[Line]):
    """The lines of a text stream, or of a list."""

    def __init__(self, stream: TextIO | None, ahead: Sequence[Line] = ()) -> None:
        self._stream = stream
        self._ahead = deque(ahead)
        self._count = 0
        self.has_bom = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Line:
        if self._ahead:
            return self._ahead.popleft()
        if not (text := self._read()):
            raise StopIteration
        rest = text
        while rest and not rest.endswith("\n"):
            rest = self._read()
        self._count += 1
        self.has_bom |= text.startswith("\ufeff")  # on any line, since people join files with `cat`
        return Line(self._count, text.removeprefix("\ufeff").removesuffix("\n"))

    def _read(self) -> str:
        if self._stream is None:
            return ""
        try:
            return self._stream.readline(MAX_ROW_CHARS + 1)
        except UnicodeError as error:  # UTF-16 cannot step over a bad byte
            raise BadInput(
                f"The file is not {self._stream.encoding} text. Name its encoding with --encoding."
            ) from error

    def put_back(self, lines: Sequence[Line]) -> None:
        """Have these lines read again, in this order."""
        self._ahead.extendleft(reversed(lines))

    def head(self) -> list[Line]:
        """The next lines from the first that is not blank, without using them up."""
        lines: list[Line] = []
        for line in self:
            if lines or line.text.strip():
                lines.append(line)
            if len(lines) == _HEAD_LINES:
                break
        self.put_back(lines)
        return lines
