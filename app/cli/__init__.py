"""The `statcards` command. Each subcommand is a module here that exposes `command`; helpers start with `_`.

`--help` imports every one of them, so they import numpy, Flask and the services inside their functions.
"""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from app.problems import Problem


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in iter_modules(__path__) if not module.name.startswith("_"))
        return sorted(name.rstrip("_").replace("_", "-") for name in names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        return import_module(f"{__name__}.{module}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None
        except BrokenPipeError:
            raise  # click ends quietly when `head` has read enough
        except OSError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(package_name="statcards")
def main() -> None:
    """A self-hosted course: cards, spaced repetition and live calculators."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a file or a pipe gets the local code page, which has no β or ².
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
