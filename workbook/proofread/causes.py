"""The cause of a wrong number, under the name that replays use."""

from workbook.proofread.blame.digits import likely_cause

__all__ = ["likely_cause"]
