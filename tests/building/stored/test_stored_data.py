import json

import pytest

import workbook


@pytest.mark.parametrize(
    ("text", "key", "weights"),
    [
        ("0,1\n1,2\n2,6\n", "numeric_header", ["0.5", "2.5"]),
        ("x\ty\n1.200\t2\n901.200\t902\n900\t900.8\n", "thousands", ["0.8", "1"]),
    ],
)
def test_data_that_the_first_release_read_without_doubt_is_reprinted_as_it_was_read(tmp_path, text, key, weights):
    (tmp_path / "data.csv").write_text(text)
    spec = f'formats = ["md"]\nfigures = false\nexercise = [{{ kind = "fit", data = "data.csv", {key} = false }}]'
    (tmp_path / "fit.toml").write_text(spec)
    stored = workbook.build(tmp_path / "fit.toml", tmp_path / "out").folder / "answers.json"
    document = json.loads(stored.read_bytes())
    [exercise] = document["variants"][0]["exercises"]
    del exercise["reader"], exercise["given"][key]
    stored.write_text(json.dumps(document))
    (tmp_path / "data.csv").unlink()
    for name in ("again", "once more"):
        assert workbook.build(stored, tmp_path / name).notes == ()
        stored = tmp_path / name / "answers.json"
        [exercise] = json.loads(stored.read_bytes())["variants"][0]["exercises"]
        assert exercise["answers"]["theta"] == weights
