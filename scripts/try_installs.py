"""`python -m scripts.try_installs` installs a built wheel, then the git URL, and serves the course from each."""

import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from zipfile import ZipFile

from app.course.course import build_course
from app.paths import CONTENT
from app.services.content.course_folder import read_folder
from scripts.servers import ROOT, Visitor, free_port, running


def check_serves(folder: Path, data_dir: Path) -> None:
    port, expected = free_port(), build_course(read_folder(CONTENT)[0]).cards
    command = ("env", f"--chdir={folder}", str(folder / "venv/bin/statcards"), "serve", "--port", str(port))
    with running(command, port, folder / "server.log", STATCARDS_DATA_DIR=str(data_dir)):
        student = Visitor(port).sign_up("student")
        cards = json.loads(student.call("GET", "/api/v1/cards")[1])["cards"]
        assert [card["id"] for card in cards] == list(expected)
        for path in ("/study", "/exam", "/search?q=ols", "/calc", cards[0]["url"], cards[0]["try_url"]):
            assert student.call("GET", path)[0] == 200, path
        assert "/js/study/queue.js" in student.call("GET", "/service-worker.js")[1]


def check_writes_for_word(folder: Path) -> None:
    """Pandoc and the charts' font come as files inside dependencies."""
    subprocess.run([folder / "venv/bin/statcards", "calc", "ols", "--docx", "ols.docx"], check=True, cwd=folder)
    with ZipFile(folder / "ols.docx") as document:
        assert any(name.endswith(".png") for name in document.namelist())


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, stdout=subprocess.DEVNULL)
    venv.create(folder / "venv", with_pip=True)
    install = [folder / "venv/bin/pip", "install", "--quiet"]
    sources = {"wheel": [*folder.glob("*.whl")], "git URL": ["--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}"]}
    for source, arguments in sources.items():
        subprocess.run([*install, *arguments], check=True)
        check_serves(folder, folder / source)
        check_writes_for_word(folder)
        print(f"Installed from the {source}, the course is served.")
