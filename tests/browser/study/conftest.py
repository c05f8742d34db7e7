import pytest
from werkzeug.exceptions import ServiceUnavailable

from tests.fixtures import PASSWORD


@pytest.fixture
def signal(app):
    """Cuts the page off at the server too: the browser's offline switch does not reach a service worker."""
    answer = app.wsgi_app

    def refuse_browsers(environ, respond):
        return (ServiceUnavailable() if "Chrome" in environ.get("HTTP_USER_AGENT", "") else answer)(environ, respond)

    def switch(page, on):
        app.wsgi_app = answer if on else refuse_browsers
        page.context.set_offline(not on)

    return switch


@pytest.fixture
def laptop(app):
    """Signs the browser's student in on another device."""

    def sign_in():
        client = app.test_client()
        client.submit("/login", username="student", password=PASSWORD)
        return client

    return sign_in
