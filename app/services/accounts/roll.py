"""Which student has claimed which name of a group's roster."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.groups import Group, Membership
from app.problems import Refusal
from app.services.accounts.spellings import folded
from app.text import Text


@dataclass(frozen=True, slots=True)
class Roll:
    """A group's roster beside its members."""

    group: Group
    names: dict[str, str]  # by key
    members: Sequence[Membership]

    @property
    def missing(self) -> list[str]:
        """The names that nobody has claimed."""
        return sorted(self._free().values(), key=folded)

    @property
    def unlisted(self) -> list[Membership]:
        """Those who have claimed none, if there is a roster."""
        unlisted = [member for member in self.members if self.names and member.roster_key not in self.names]
        return sorted(unlisted, key=lambda member: folded(member.listed_name))

    def member(self, user_id: int) -> Membership | None:
        return next((member for member in self.members if member.user_id == user_id), None)

    def claimed_by(self, user_id: int) -> str | None:
        member = self.member(user_id)
        return self.names.get(member.roster_key or "") if member else None

    def open_to(self, user_id: int) -> list[str]:
        """The free names and the student's own. Namesakes are offered as one."""
        return sorted({*self.missing, *filter(None, [self.claimed_by(user_id)])}, key=folded)

    def give(self, member: Membership, name: str) -> None:
        if name == self.claimed_by(member.user_id):
            return
        if not (key := next((key for key, free in self._free().items() if free == name), None)):
            reason = Text("“@name” is taken or no longer on the roster. An instructor can undo a wrong claim.")
            raise Refusal(reason(name=name), "claim")
        member.roster_key, member.listed_name = key, name

    def name(self, member: Membership, claimed: str, typed: str) -> None:
        if claimed:
            self.give(member, claimed)
        elif typed:
            member.roster_key, member.listed_name = None, typed
        elif self.open_to(member.user_id):
            raise Refusal(Text("Choose your name, or type it if it is not on the roster."), "claim")
        else:
            raise Refusal(Text("Fill in this field."), "listed_name")

    def _free(self) -> dict[str, str]:
        claimed = {member.roster_key for member in self.members}
        return {key: name for key, name in self.names.items() if key not in claimed}


def roll_of(session: Session, group: Group) -> Roll:
    return Roll(group, group.roster or {}, session.scalars(select(Membership).filter_by(group_id=group.id)).all())
