"""The load benchmark's baseline: Flask and SQLAlchemy committing one row, on the same server and SQLite settings."""

import sys
from functools import partial

from flask import Flask, request
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from app.db.database import Database
from app.settings import Settings
from app.web.server import run_workers
from app.web.server.gateway import Gateway
from scripts.servers import HOST


class Base(DeclarativeBase):
    pass


class Grade(Base):
    __tablename__ = "grades"

    id: Mapped[str] = mapped_column(primary_key=True)
    card: Mapped[str]
    rating: Mapped[int]


def create_app(url: str) -> Gateway:
    app, db = Flask(__name__), Database(url)
    Base.metadata.create_all(db.engine)

    @app.post("/api/v1/reviews")
    def add() -> dict[str, str]:
        with db.write() as session:
            session.add(Grade(**request.get_json()))
        return {"id": request.get_json()["id"]}

    return Gateway(app, Settings())


if __name__ == "__main__":
    run_workers(partial(create_app, sys.argv[1]), 1, HOST, int(sys.argv[2]), lambda: None)
