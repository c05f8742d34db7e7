"""The contributor's guide is followed to the letter."""

import re
import sys
from pathlib import Path

import pytest

from app.calculators import catalog
from app.calculators.run import registry

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
CALCULATOR, ITS_TEST = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture
def gini(tmp_path, monkeypatch):
    (tmp_path / "gini.py").write_text(CALCULATOR, encoding="utf-8")
    monkeypatch.setattr(catalog, "__path__", [*catalog.__path__, str(tmp_path)])
    registry.names.cache_clear()
    yield
    registry.names.cache_clear()
    sys.modules.pop(f"{catalog.__name__}.gini", None)


def test_the_example_calculator_passes_the_example_test(gini, calculate, csv_of):
    names = {}
    exec(ITS_TEST, names)
    (test,) = (member for name, member in names.items() if name.startswith("test_"))
    test(calculate, csv_of)


def test_the_example_calculator_gets_a_page_and_an_api(gini, client):
    page = client.get("/calc/gini?lang=en").text
    assert "The Lorenz curve" in page
    assert "<math" in page
    assert 'href="/calc/gini"' in client.get("/calc").text
    assert "/api/v1/calculators/gini" in client.get("/api/v1/openapi.json").text
    # The mean absolute difference of 1, 2 and 6 over all nine pairs is 20/9, and their mean is 3.
    answer = client.post("/api/v1/calculators/gini", json={"data": "pay\n1\n2\n6"}).json
    assert answer["values"]["gini"] == pytest.approx(20 / 9 / (2 * 3))


def test_the_guides_tree_names_every_package_of_the_first_two_levels():
    tree = re.search(r"```text\n(.*?)```", GUIDE, re.DOTALL)[1]
    layers = ("*", "practice/*", "calculators/*", "services/*", "web/*")
    packages = {path.parent.name for layer in layers for path in ROOT.glob(f"app/{layer}/__init__.py")}
    assert set(re.findall(r"(\w+)/", tree)) - {"app"} == packages
