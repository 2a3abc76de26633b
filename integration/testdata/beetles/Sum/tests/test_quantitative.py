import json
import pathlib

import pytest

HERE = pathlib.Path(__file__).parent
STANDARDS = json.loads((HERE / "quantitative_standards.json").read_text())["listStandards"]


@pytest.mark.parametrize("standard", STANDARDS, ids=lambda standard: standard["sName"])
def test_quantitative_benchmark(standard):
    found = json.loads((HERE.parent / standard["sDataFile"]).read_text())[standard["sName"]]
    assert found == pytest.approx(standard["fValue"], rel=standard["fRtol"])
