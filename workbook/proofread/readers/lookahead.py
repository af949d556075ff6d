"""Finds what closes a construct, without searching the same text again for each opener that has no closer."""

import re


class Lookahead:
    def __init__(self, text: str) -> None:
        self.text = text
        self._last: dict[str, tuple[int, int]] = {}

    def find(self, pattern: str, start: int) -> int:
        """Returns where the pattern next matches, or the length of the text."""
        asked, found = self._last.get(pattern, (0, -1))
        if not asked <= start <= found:
            match = re.compile(pattern).search(self.text, start)
            found = match.start() if match else len(self.text)
            self._last[pattern] = start, found
        return found
