import base64
import hashlib
import json
from pathlib import Path

import pytest

from app.settings import KATEX_CDN
from app.web.core.assets import KATEX_INTEGRITY
from tests.fixtures import skip_unless

PACKAGE = Path(__file__).parents[3] / "node_modules/katex"


@pytest.mark.parametrize("kind", ["js", "css"])
def test_the_hashes_are_those_of_the_npm_package_that_the_cdn_serves(kind):
    skip_unless(PACKAGE.is_dir(), "`npm install` for KaTeX")
    version = json.loads((PACKAGE / "package.json").read_text())["version"]
    digest = hashlib.sha384((PACKAGE / f"dist/katex.min.{kind}").read_bytes()).digest()

    assert KATEX_CDN.endswith(f"/npm/katex@{version}/dist")
    assert KATEX_INTEGRITY[kind] == f"sha384-{base64.b64encode(digest).decode()}"
