"""The four forms of the squared loss: halved or not, and averaged or summed."""

from workbook.frozen import Frozen


class Loss(Frozen):
    halved: bool
    averaged: bool

    @property
    def factor(self) -> int:
        return 1 if self.halved else 2


LOSSES = {
    "half-mean": Loss(halved=True, averaged=True),
    "mean": Loss(halved=False, averaged=True),
    "half-sum": Loss(halved=True, averaged=False),
    "sum": Loss(halved=False, averaged=False),
}
