import os
import socket

import click

from app.cli._environment import HOST, PORT, database_errors, load_settings


@click.command("serve")
@click.option("--host", default=HOST, show_default=True, help="0.0.0.0 lets other machines connect.")
@click.option("--port", default=PORT, show_default=True, type=click.IntRange(1, 65535))
def command(host: str, port: int) -> None:
    """Migrate the database, load the course and serve it."""
    # Calculations are small and many: a pool of BLAS threads for each would only take cores from grading.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # glibc would give each of a worker's threads a heap of its own, and none could use what another has freed.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    from app.services.operations.background_jobs import background_jobs
    from app.services.operations.installation import current_time, open_database, secret_key
    from app.web.server import configure_logging, serve

    settings = load_settings()
    host = _free_address(host, port)
    configure_logging(settings)
    if settings.public_url and not settings.trusted_proxies:
        click.echo("Behind a proxy, set STATCARDS_TRUSTED_PROXIES too, or all visitors share one address.", err=True)
    address = settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    with database_errors():
        db = open_database(settings, current_time())
        settings = load_settings()  # a restore that this start has waited for may have brought a course
        secret_key(settings)  # made once, before the workers could each make their own
        with background_jobs(db, settings):
            serve(settings, host, port, lambda: click.echo(f"Statcards is at {address}/ (data: {settings.data_dir})"))


def _free_address(host: str, port: int) -> str:
    """The server shares a port with whatever else allows that, so a second start would split the traffic."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        raise click.ClickException(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
    return str(address[0])
