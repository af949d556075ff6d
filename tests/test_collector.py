import gc

import pytest

import workbook


def test_a_job_leaves_the_callers_collector_as_it_was():
    usual = gc.get_threshold()
    gc.set_threshold(1234, 5, 6)
    try:
        with pytest.raises(workbook.InputError):
            workbook.solve("norm", vector="nothing")
        assert gc.get_threshold() == (1234, 5, 6)
    finally:
        gc.set_threshold(*usual)
