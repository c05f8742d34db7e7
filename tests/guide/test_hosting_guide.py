"""The hosting guide's own commands, run as root for a temporary service user, with its paths moved to one folder.

systemd is not run. The unit's `User`, `EnvironmentFile`, `ExecStart`, `NoNewPrivileges` and read-only file system are
applied here with `unshare` and `setpriv`; its ordering and restarts are not tested.
"""

import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
import uuid
from configparser import ConfigParser
from pathlib import Path

import pytest

from scripts.servers import ROOT, Visitor, free_port, running, wait_until
from tests.fixtures import PASSWORD, skip_unless

SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"  # the service's user may not reach the Python that runs the tests
# pip would compile every library whole, and the service's user, who cannot keep bytecode, would at each command.
COMPILE_WHAT_IS_USED = """
import importlib, pkgutil, app, alembic.command, granian, scipy.linalg, scipy.special
for module in pkgutil.walk_packages(app.__path__, "app."):
    importlib.import_module(module.name)
"""


class Machine:
    def __init__(self, root, user):
        self.root, self.user, self.port = root, user, free_port()
        self.data = root / "var/lib/statcards"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PG", "PYTHON"))}
        self.environment = inherited | {"PATH": SYSTEM_PATH, "PIP_COMPILE": "false"}
        guide = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
        guide = re.sub(r"/(?:opt|etc|var/lib)/statcards", lambda path: f"{root}{path[0]}", guide)
        names = r"(User=|root:|-u |--owner |createuser |postgresql:///)statcards|(?<= )statcards(?=\npython3)"
        guide = re.sub(r"(template0 )statcards", rf"\1{user}", re.sub(names, rf"\1{user}", guide))
        self.guide = guide.replace("--port 8000", f"--port {self.port}")

    def block(self, holding):
        return next(block for block in re.findall(r"(?s)```\w+\n(.*?)```", self.guide) if holding in block)

    def run(self, script):
        """As root, in the clone, with the guide's `statcards` function."""
        command = ["bash", "-ec", self.block("statcards() {") + script]
        return subprocess.run(command, cwd=ROOT, env=self.environment, capture_output=True, text=True)

    def do(self, script):
        done = self.run(script)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def service(self):
        unit = ConfigParser()
        unit.read_string(self.block("[Service]"))
        user, writable, start = map(unit["Service"].get, ("User", "ReadWritePaths", "ExecStart"))
        lines = Path(unit["Service"]["EnvironmentFile"]).read_text().split()
        settings = shlex.join([f"TMPDIR={self.root}/tmp", *lines])
        script = f"""
            cd /
            mount --bind {writable} {writable}
            mount -t tmpfs tmpfs {self.root}/tmp
            mount -o remount,bind,ro /
            exec setpriv --reuid {user} --regid {user} --init-groups --no-new-privs --reset-env env {settings} {start}
        """
        return running(["unshare", "--mount", "sh", "-ec", script], self.port, self.root / "journal", PATH=SYSTEM_PATH)


@pytest.fixture
def machine():
    skip_unless(sys.platform == "linux" and os.geteuid() == 0, "root, to make a service user")
    with tempfile.TemporaryDirectory() as folder:
        made = Machine(Path(folder), f"statcards{secrets.token_hex(4)}")
        made.do(f"cd {folder}; mkdir -p etc opt tmp var/lib; chmod -R 755 .")
        try:
            yield made
        finally:
            made.run(f"userdel {made.user}")


@pytest.fixture
def postgresql(machine):
    """A server of its own that, like Debian's, knows a local user by their account."""
    programs = skip_unless(max(Path("/usr/lib/postgresql").glob("*/bin"), default=None), "PostgreSQL's programs")
    folder = machine.root / "postgresql"
    folder.mkdir()
    shutil.chown(folder, "postgres")
    control = f"cd /; runuser -u postgres -- {programs}/pg_ctl -D {folder}/data"
    machine.do(f"{control} init -o '--auth=peer --no-locale --no-sync'")
    machine.do(f"{control} start -l {folder}/log -o \"-k {folder} -h ''\"")
    machine.environment["PGHOST"] = str(folder)
    yield f"PGHOST={folder}\n"
    machine.do(f"{control} stop -m immediate")


def grade(student):
    review = {"id": str(uuid.uuid4()), "card": "variance", "rating": 3}
    assert student.call("POST", "/econ/api/v1/reviews", review)[0] == 200
    return review["id"]


def set_password(port, link):
    student, path = Visitor(port), link.partition("#")[0].removeprefix("https://school.example")
    token = re.findall(r'name="csrf_token" value="([^"]+)"', student.call("GET", path)[1])[0]
    assert student.call("POST", path, form={"link": link.strip(), "password": PASSWORD, "csrf_token": token})[0] == 303
    student.headers["X-CSRFToken"] = re.findall(r'"csrf_token":"([^"]+)"', student.call("GET", "/api/v1/session")[1])[0]
    return student


def test_a_site_is_installed_served_backed_up_restored_and_moved_to_postgresql(machine, postgresql):
    machine.do(machine.block("useradd"))
    machine.do(f"cd /; {machine.root}/opt/statcards/bin/python -c '{COMPILE_WHAT_IS_USED}'")
    (machine.root / "etc/statcards.env").write_text(machine.block("STATCARDS_DATA_DIR=") + postgresql)
    machine.do(re.search(r"`(chown .*?)`", machine.guide)[1])
    back_up, restore = machine.block("statcards backup").splitlines()

    with machine.service():
        student = set_password(machine.port, machine.do("statcards user add student"))
        for page in ("/healthz", "/study", "/calc/ols", "/export/anki"):
            assert student.call("HEAD", f"/econ{page}")[0] == 200, page
        kept = grade(student)
        machine.do(back_up)
        grade(student)
        assert "is using the database" in machine.run(restore).stderr
        wait_until(lambda: list(machine.data.glob("backups/daily-*")), "the daily backup")

    machine.do(restore)
    machine.do("systemctl() { :; }\n" + machine.block("statcards move"))
    (machine.data / "statcards.db").unlink()

    with machine.service():
        assert student.review_ids() == [kept]
        grade(student)
    assert {file.owner() for file in machine.data.rglob("*")} == {machine.user}
    assert machine.run(f"runuser -u nobody -- cat {machine.data}/copy.jsonl.gz").returncode
    assert not re.search("ERROR|Traceback", (machine.root / "journal").read_text())
