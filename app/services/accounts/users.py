"""Accounts and passwords. Hashing is slow on purpose, so it never happens inside a transaction."""

import hashlib
import logging
import math
import re
import secrets
import unicodedata
from datetime import datetime, timedelta
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import field_validator
from sqlalchemy import Select, delete, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from app.db.accounts import EndedSignIn, SignInAttempt, User
from app.db.database import SIGN_INS, Database
from app.db.groups import Membership
from app.problems import Problem, Refusal
from app.services.accounts import staff
from app.services.errors import NotFound, Throttled
from app.services.form_fields import Form, Ticked, between
from app.text import Text
from app.validation import Unacceptable

MAX_USERNAME = 64
MIN_PASSWORD, MAX_PASSWORD = 8, 256
MAX_NEW_PER_DAY = 500
ATTEMPTS, ATTEMPT_WINDOW = 10, timedelta(minutes=15)
RESET_LIFETIME = timedelta(days=2)

log = logging.getLogger(__name__)


class WrongPassword(Problem):
    wording = Text("Wrong username or password.")


class DeadResetLink(NotFound):
    wording = Text("This link has been used or has expired. Ask for a new one.")


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


class Preferences(Form):
    new_per_day: Annotated[int, between(0, MAX_NEW_PER_DAY)]
    time_zone: str
    numbered_only: Ticked = False

    @field_validator("time_zone")
    @classmethod
    def _listed(cls, time_zone: str) -> str:
        if time_zone not in time_zones():
            raise Unacceptable(Text("Choose a time zone from the list."))
        return time_zone


def create(db: Database, username: str, password: str | None, now: datetime, time_zone: str = "UTC") -> User:
    """With no password, the account waits for its owner to set one through a reset link."""
    username = unicodedata.normalize("NFKC", username).strip()
    if not re.fullmatch(rf"\w[\w.@+-]{{0,{MAX_USERNAME - 1}}}", username):
        reason = Text("A username is up to @limit letters, digits, dots and hyphens, with no spaces.")
        raise Refusal(reason(limit=MAX_USERNAME), "username")
    user = User(
        username=username,
        username_key=_key(username),
        password_hash="" if password is None else _hash(password),
        sign_in_token=secrets.token_urlsafe(24),
        time_zone=time_zone if time_zone in time_zones() else "UTC",
        created_at=now,
    )
    try:
        with db.write() as session:
            session.add(user)
    except IntegrityError:
        raise Refusal(Text("This username is taken."), "username") from None
    log.info("account %d created", user.id)
    return user


def named(db: Database, username: str) -> User | None:
    with db.read() as session:
        return session.scalar(select(User).where(User.username_key == _key(username)))


def with_id(db: Database, user_id: int) -> User | None:
    with db.read() as session:
        return session.get(User, user_id)


def everyone(db: Database) -> list[User]:
    with db.read() as session:
        return list(session.scalars(select(User).order_by(User.username_key)))


def authenticate(db: Database, username: str, password: str, address: str, now: datetime) -> User:
    """Failures count per account and address: a stranger locks out nobody else, and a class can share an address."""
    key = _attempts_on(username) + digest(f"{_key(username)} {address}")
    _count_attempt(db, key, now)
    user = named(db, username)
    # An unknown name takes as long to refuse as a wrong password.
    stored = user.password_hash if user and user.password_hash else _decoy_hash()
    if not check_password_hash(stored, password[: MAX_PASSWORD + 1]) or not user:
        log.info("failed sign-in from %s", address)
        raise WrongPassword(field="password")
    with db.write() as session:
        session.execute(delete(SignInAttempt).where(SignInAttempt.key == key))
    return user


def confirm_password(db: Database, user: User, password: str, address: str, now: datetime, field: str) -> None:
    try:
        authenticate(db, user.username, password, address, now)
    except WrongPassword:
        raise Refusal(Text("This is not your current password."), field) from None


def set_password(db: Database, user: User, password: str) -> User:
    """Ends every sign-in. Returns the account as it now is."""
    hashed = _hash(password)
    with db.write(user.id) as session:
        if not (account := session.get(User, user.id)):
            raise NotFound
        _replace_password(session, account, hashed)
    return account


def end_every_sign_in(session: Session, account: User) -> None:
    account.sign_in_token = secrets.token_urlsafe(24)
    session.execute(delete(EndedSignIn).filter_by(user_id=account.id))


def issue_reset(db: Database, user_id: int, now: datetime) -> str:
    """The secret of a one-time link."""
    secret = secrets.token_urlsafe(24)
    with db.write() as session:
        store_reset(session, user_id, secret, now)
    return secret


def store_reset(session: Session, user_id: int, secret: str, now: datetime) -> None:
    """An earlier link stops working, whoever issued it."""
    link = {"reset_digest": digest(secret), "reset_expires_at": now + RESET_LIFETIME}
    session.execute(update(User).filter_by(id=user_id).values(link))
    session.execute(update(Membership).filter_by(user_id=user_id).values(reset_issuer=None))
    log.info("reset link issued for account %d", user_id)


def awaiting_reset(db: Database, secret: str, now: datetime) -> User:
    with db.read() as session:
        return _awaiting_reset(session, secret, now)


def reset_works(db: Database, secret: str, now: datetime) -> bool:
    with db.read() as session:
        return session.scalar(_holder_of(secret, now)) is not None


def reset_password(db: Database, secret: str, password: str, time_zone: str, now: datetime) -> User:
    """An account that was made for its owner takes the time zone of the browser that sets its first password."""
    user_id = awaiting_reset(db, secret, now).id
    hashed = _hash(password)
    with db.write(user_id) as session:
        account = _awaiting_reset(session, secret, now)
        if not account.password_hash and time_zone in time_zones():
            account.time_zone = time_zone
        _replace_password(session, account, hashed)
    return account


def set_preferences(db: Database, user: User, preferences: Preferences) -> None:
    with db.write() as session:
        session.execute(update(User).filter_by(id=user.id).values(preferences.model_dump()))


def set_instructor(db: Database, user: User, is_instructor: bool) -> None:
    with db.write() as session:
        session.execute(update(User).where(User.id == user.id).values(is_instructor=is_instructor))
        if is_instructor:
            staff.revoke_resets(session, user_id=user.id)
        else:
            staff.retire(session, user.id)


def remove(db: Database, user: User) -> None:
    """Deletes the account with everything that belongs to it. The groups that it teaches stay."""
    with db.write(user.id) as session:
        staff.retire(session, user.id)
        session.execute(delete(User).where(User.id == user.id))
    db.erase_deleted()
    log.info("account %d deleted", user.id)


def _count_attempt(db: Database, key: str, now: datetime) -> None:
    """Counted before the password is checked, so that simultaneous guesses cannot all slip under the limit."""
    with db.write(SIGN_INS) as session:
        # An attempt dated far ahead was made before the server's clock was set back.
        recent = SignInAttempt.at.between(now - ATTEMPT_WINDOW, now + ATTEMPT_WINDOW)
        session.execute(delete(SignInAttempt).where(~recent))
        earlier = session.scalars(select(SignInAttempt.at).where(SignInAttempt.key == key)).all()
        if len(earlier) >= ATTEMPTS:
            raise Throttled(minutes=math.ceil((min(earlier) + ATTEMPT_WINDOW - now) / timedelta(minutes=1)))
        session.add(SignInAttempt(key=key, at=now))


def _attempts_on(username: str) -> str:
    """How the keys of an account's attempts begin, whatever the address."""
    return digest(_key(username))


def _holder_of(secret: str, now: datetime) -> Select:
    # The upper bound retires a link that was issued while the server's clock ran ahead.
    in_time = User.reset_expires_at.between(now, now + 2 * RESET_LIFETIME)
    return select(User).where(User.reset_digest == digest(secret), in_time)


def _awaiting_reset(session: Session, secret: str, now: datetime) -> User:
    if user := session.scalar(_holder_of(secret, now)):
        return user
    raise DeadResetLink(field="link")


def _replace_password(session: Session, account: User, hashed: str) -> None:
    """Guesses at the old password say nothing about the new one, so a pause on signing in is lifted."""
    account.password_hash, account.reset_digest, account.reset_expires_at = hashed, None, None
    end_every_sign_in(session, account)
    session.execute(delete(SignInAttempt).where(SignInAttempt.key.startswith(_attempts_on(account.username))))


def _hash(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        reason = Text("A password has @least to @most characters.")
        raise Refusal(reason(least=MIN_PASSWORD, most=MAX_PASSWORD), "password")
    return generate_password_hash(password)


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())


def _key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).strip().casefold().replace("\0", " ")


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
