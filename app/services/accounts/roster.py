"""A group's roster: pasting it, and claiming, giving and releasing its names."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.course.points import key_of
from app.db.accounts import User
from app.db.database import Database
from app.db.groups import Group, Membership
from app.problems import Refusal
from app.services.accounts import groups
from app.services.accounts.roll import Roll, roll_of
from app.services.accounts.roster_text import read_names
from app.services.accounts.spellings import pair_up
from app.services.errors import NotFound
from app.services.form_fields import Form, text_up_to
from app.text import Text

MOST_NAMES, MOST_CHARACTERS = 5000, 400_000


class PastedRoster(Form):
    roster: str
    version: str | None = None  # of the roster that the page showed


class Claim(Form):
    claim: Annotated[str, text_up_to(groups.MAX_NAME)]


@dataclass(frozen=True, slots=True)
class Replaced:
    names: int
    skipped: list[str]
    linked: int  # members who had typed a name that is now on the roster
    lapsed: list[str]  # claimed names that are no longer on it


def for_instructor(db: Database, instructor: User, group_id: int) -> Roll:
    with db.read() as session:
        return roll_of(session, groups.own_group(session, instructor, group_id))


def for_invited(db: Database, invitation: str) -> Roll:
    group, _ = groups.invited_to(db, invitation)
    with db.read() as session:
        return roll_of(session, session.get_one(Group, group.id))


def for_member(db: Database, user: User, group_id: int) -> Roll:
    with db.read() as session:
        return _attended(session, user, group_id)


def awaiting_claim(db: Database, user: User) -> list[Group]:
    """The student's groups in which they have claimed no name, though some are free."""
    query = select(Group).join(Membership).where(Membership.user_id == user.id, Membership.roster_key.is_(None))
    with db.read() as session:
        unclaimed = session.scalars(query.where(~Group.archived, Group.roster.is_not(None))).all()
        return [group for group in unclaimed if roll_of(session, group).missing]


def version_of(group: Group) -> str:
    return key_of("\n".join((group.roster or {}).values()))


def replace(db: Database, instructor: User, group_id: int, form: PastedRoster) -> Replaced:
    """A claim stays with its name, also if that is now spelt out, shortened or reordered."""
    if len(form.roster) > MOST_CHARACTERS:
        raise Refusal(Text("The text is too long. Paste only the columns with names."), "roster")
    pasted = read_names(form.roster)
    _require_sound(pasted.names, form.roster)
    with groups.changing(db, instructor, group_id) as (session, group):
        before = roll_of(session, group)
        if form.version not in (None, version_of(group)):
            reason = Text("The roster has changed since this page was opened. Save again to replace it with this one.")
            raise Refusal(reason, "roster")
        claimed = {member.roster_key: member for member in before.members if member.roster_key in before.names}
        places = dict(enumerate(pasted.names))
        # Claimed names go first, so that of two namesakes it is the free one that a shorter roster loses.
        kept = pair_up(dict(sorted(before.names.items(), key=lambda entry: entry[0] not in claimed)), places)
        keys = {place: secrets.token_hex(6) for place in places} | {place: key for key, place in kept.items()}
        names = {keys[place]: name for place, name in places.items()}
        typed = {member: member.listed_name for member in before.members if member.roster_key not in claimed}
        linked = {member: keys[place] for member, place in pair_up(typed, places).items() if keys[place] not in claimed}
        for member in before.members:
            key = linked.get(member, member.roster_key or "")
            member.roster_key, member.listed_name = (key, names[key]) if key in names else (None, member.listed_name)
        group.roster = names or None
    lapsed = [member.listed_name for key, member in claimed.items() if key not in names]
    return Replaced(len(names), pasted.skipped, len(linked), lapsed)


def _require_sound(names: list[str], text: str) -> None:
    if text.strip() and not names:
        raise Refusal(Text("No names were found. Put each student on a line of their own."), "roster")
    if len(names) > MOST_NAMES:
        raise Refusal(Text("A roster holds at most @limit names.")(limit=MOST_NAMES), "roster")
    if overlong := next((name for name in names if len(name) > groups.MAX_NAME or not name.isprintable()), None):
        raise Refusal(Text("This does not look like a name: “@text”.")(text=overlong[: groups.MAX_NAME]), "roster")


def assign(db: Database, instructor: User, group_id: int, user_id: int, form: Claim) -> None:
    """The student may have left since the page was shown, which is no failure."""
    with groups.changing(db, instructor, group_id) as (session, group):
        roll = roll_of(session, group)
        if member := roll.member(user_id):
            roll.give(member, form.claim)


def release(db: Database, instructor: User, group_id: int, user_id: int, form: Claim) -> None:
    """Undoes a wrong claim. The student stays, under their username."""
    with groups.changing(db, instructor, group_id) as (session, group):
        if (member := session.get(Membership, (group.id, user_id))) and member.roster_key:
            if member.listed_name != form.claim:
                raise Refusal(Text("The student has since been listed as @name.")(name=member.listed_name), "claim")
            member.roster_key, member.listed_name = None, session.get_one(User, user_id).username


def rename(db: Database, user: User, group_id: int, form: groups.Enrolment) -> str:
    """Returns the name that the student now has there."""
    with db.write(user.id) as session:
        groups.lock(session, group_id)
        roll = _attended(session, user, group_id)
        member = session.get_one(Membership, (group_id, user.id))
        roll.name(member, form.claim, form.listed_name)
    return member.listed_name


def _attended(session: Session, user: User, group_id: int) -> Roll:
    query = select(Group).join(Membership).where(Group.id == group_id, Membership.user_id == user.id, ~Group.archived)
    if not (group := session.scalar(query)):
        raise NotFound
    return roll_of(session, group)
