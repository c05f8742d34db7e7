"""A backup does not know what was revoked after it. So a cookie or reset link survives a restore only if it worked."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, insert, inspect, select, update

from app.db.accounts import EndedSignIn, User

_CREDENTIALS = select(User.id, User.sign_in_token, User.reset_digest)


@dataclass(frozen=True, slots=True)
class Access:
    tokens: set[str] = field(default_factory=set)
    reset_digests: set[str | None] = field(default_factory=set)
    ended: set[tuple[Any, ...]] = field(default_factory=set)


def present_access(connection: Connection) -> Access:
    """The database may be empty, or at the schema of release 0.1, which ended no single sign-in."""
    has_table = inspect(connection).has_table
    if not has_table(User.__tablename__):
        return Access()
    accounts = connection.execute(_CREDENTIALS).all()
    ended = _ended(connection) if has_table(EndedSignIn.__tablename__) else set()
    return Access({each.sign_in_token for each in accounts}, {each.reset_digest for each in accounts}, ended)


def limit_access(connection: Connection, before: Access) -> None:
    signed_in = set()
    for user_id, token, reset_digest in connection.execute(_CREDENTIALS).all():
        account = update(User).filter_by(id=user_id)
        if token in before.tokens:
            signed_in.add(user_id)
        else:
            connection.execute(account.values(sign_in_token=secrets.token_urlsafe(24)))
        if reset_digest and reset_digest not in before.reset_digests:
            connection.execute(account.values(reset_digest=None, reset_expires_at=None))
    for user_id, digest in before.ended - _ended(connection):
        if user_id in signed_in:
            connection.execute(insert(EndedSignIn).values(user_id=user_id, digest=digest))


def _ended(connection: Connection) -> set[tuple[Any, ...]]:
    return set(map(tuple, connection.execute(select(EndedSignIn.user_id, EndedSignIn.digest))))
