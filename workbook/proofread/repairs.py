"""The edits and the search, under the names that the rules use."""

from workbook.proofread.blame.edits import swapped
from workbook.proofread.blame.search import Repair, small_repair

__all__ = ["Repair", "small_repair", "swapped"]
