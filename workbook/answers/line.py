"""The equation of a line, in any arrangement."""

from workbook.answers.formula import FormulaHandler
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.exercise.answer_types import LineAnswer


class LineHandler(FormulaHandler[LineAnswer]):
    def read_text(self, text: str, asked: Asked) -> Reading:
        from workbook.answers.reading.lines import ends_with_height

        reading = super().read_text(text, asked)
        if not (reading.rearranged or ends_with_height(text, asked, self.type.variables)):
            raise Unreadable
        return reading
