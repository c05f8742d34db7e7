"""Which cookies still open an account. Each holds the account's token, and a secret of its own sign-in."""

from sqlalchemy import bindparam, exists, func, select

from app.db.accounts import EndedSignIn, User
from app.db.database import Database
from app.services.accounts import users

MOST_ENDED = 1000

_ENDED = exists().where(EndedSignIn.user_id == User.id, EndedSignIn.digest == bindparam("digest"))
_SIGNED_IN = select(User.__table__).where(User.sign_in_token == bindparam("token"), ~_ENDED)


def account_of(db: Database, token: str, secret: str) -> User | None:
    """Runs on every request, so it goes without an ORM session, which would cost more than the query."""
    with db.engine.connect() as connection:
        row = connection.execute(_SIGNED_IN, {"token": token, "digest": users.digest(secret)}).first()
    return User(**row._asdict()) if row else None


def end(db: Database, user: User, secret: str) -> None:
    """Ends this sign-in alone. No clock may bring it back, so a list that is full ends all of them instead."""
    # In release 0.1 a cookie got its secret only with the first page, and a copy could have been taken before that.
    ended = [{"user_id": user.id, "digest": users.digest(each)} for each in {secret, ""}]
    with db.write(user.id) as session:
        if not session.scalar(select(User.id).filter_by(sign_in_token=user.sign_in_token)):
            return
        if session.scalars(select(func.count()).where(EndedSignIn.user_id == user.id)).one() < MOST_ENDED:
            session.connection().execute(db.insert_new(EndedSignIn), ended)
        else:
            users.end_every_sign_in(session, session.get_one(User, user.id))
