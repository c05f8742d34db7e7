"""A pasted list as questions. A line that is neither a question nor a heading is handed back, never dropped."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from app.course.lists.lines import Line, lines_of
from app.problems import OverLimit, Refusal
from app.text import Text

MOST_CHARACTERS = 200_000
MOST_QUESTIONS = 500
LONGEST_QUESTION = 1500
LONGEST_HEADING = 120
NARROWEST_PAGE = 30
FULL_LINE = 0.75  # of the page's width
FIELD = "text"

_TITLE = re.compile(r"\b(?:вопросы|вопросов|экзамен\w*|зач[её]т\w*|questions|exam|syllabus)\b[^?]*$", re.I)
_ANSWER = re.compile(r"(?:ответ|answer|ans|a)\**[:.]|.*___", re.I)
_TERM = re.compile(r"[a-z]-")  # “t-test” opens a question in lower case
_SENTENCE_ENDS = (".", "?", "!", ";")


@dataclass(slots=True)
class Question:
    number: str
    text: str
    section: str = ""  # the heading above it


@dataclass(slots=True)
class ReadList:
    questions: list[Question] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def read_list(text: str) -> ReadList:
    check_length(text)
    read = _Reader(list(lines_of(text))).read()
    if not read.questions:
        raise Refusal(Text("There are no questions here. Put each on a line of its own."), FIELD)
    check_count(len(read.questions))
    for question in read.questions:
        if len(question.text) > LONGEST_QUESTION:
            reason = Text("Question @n has over @limit characters. Leave the answers out, and number each question.")
            raise Refusal(reason(n=question.number, limit=LONGEST_QUESTION), FIELD)
    return read


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise OverLimit(field=FIELD, what=Text("Characters in the list"), found=len(text), limit=MOST_CHARACTERS)


def check_count(questions: int) -> None:
    if questions > MOST_QUESTIONS:
        raise OverLimit(field=FIELD, what=Text("Questions in the list"), found=questions, limit=MOST_QUESTIONS)


class _Reader:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        kinds = {line.kind for line in lines}
        self.opener = next((kind for kind in ("numbered", "bullet", "words") if kind in kinds), "heading")
        if kinds == {"heading", "words"} and all(_TITLE.search(ln.text) for ln in lines if ln.kind == "words"):
            self.opener = "heading"  # a syllabus: “Topic 1”, “Topic 2”
        lengths = sorted(len(line.whole) for line in lines)
        self.width = max(lengths[len(lengths) * 9 // 10] if lines else 0, NARROWEST_PAGE)
        self.has_capitals = 3 * sum(line.text[:1].isupper() for line in lines) >= len(lines)
        self.has_lower_case = 2 * sum(line.text.isupper() for line in lines) < len(lines)
        self.has_tickets = "ticket" in kinds

        self.result = ReadList()
        self.section = self.ticket = ""
        self.in_ticket = 0
        self.opened: Line | None = None  # the first line of the latest question
        self.last: Line | None = None  # its latest line, while more may follow
        self.parent: Line | None = None  # a numbered heading
        self.candidate: Line | None = None  # a line left out, which is a heading if a question comes next

    def read(self) -> ReadList:
        for line, following in pairwise([*self.lines, None]):
            if line:
                self._take(line, following)
        self.result.questions = [question for question in self.result.questions if question.text]
        return self.result

    def _take(self, line: Line, following: Line | None) -> None:
        if line.kind == "ticket":
            self.ticket, self.in_ticket, self.opened, self.last = line.number, 0, None, None
        elif line.kind == "heading" != self.opener:
            self._head(line)
        elif self.has_tickets and not self.ticket:
            self._leave_out(line)
        elif line.kind == "numbered":
            self._take_numbered(line, following)
        elif line.kind == self.opener and not (self.opener == "words" and self._goes_on(line)):
            is_title = line.kind == "words" and following and not self.opened and _TITLE.search(line.text)
            if is_title or (line.kind == "words" and self._looks_like_heading(line)):
                self._head(line)
            else:
                self._open(line)
        elif self._goes_on(line) or self._is_wrapped(line, following):
            self._extend(line)
        elif self.ticket and not self.in_ticket and not (following and following.kind == "numbered"):
            self._open(line)
        else:
            self._leave_out(line)

    def _take_numbered(self, line: Line, following: Line | None) -> None:
        if self.opened and _is_under(line, self.opened):
            (self._extend if self.last else self._leave_out)(line)
        elif following and _heads(line, following):
            self._head(line)
            self.parent = line
        elif self.parent and line.number.isdigit() and _is_set_apart(line, self.parent):
            self._open(line, f"{self.parent.number}.{line.number}")
        else:
            self.parent = self.parent if "." in line.number else None
            self._open(line, line.number)

    def _looks_like_heading(self, line: Line) -> bool:
        is_shouted = self.has_lower_case and line.text.isupper() and len(line.text) > 10
        return len(line.text) <= LONGEST_HEADING and (is_shouted or line.text.endswith(":"))

    def _goes_on(self, line: Line) -> bool:
        """By the wording alone."""
        if not self.last:
            return False
        if line.kind == "bullet" or not self.last.text or self.last.text.endswith((",", "-", "–", "—", "(")):
            return True
        if not self.has_capitals or line.text[0].isupper():
            return False
        is_unfinished = not self.last.text.endswith(_SENTENCE_ENDS)
        if self.opener == "words":
            return is_unfinished and line.text[0].islower() and not _TERM.match(line.text)
        return line.text[0].islower() or (is_unfinished and not line.after_blank and not _ANSWER.match(line.text))

    def _is_wrapped(self, line: Line, following: Line | None) -> bool:
        """A line that opens with a capital may as well be a heading or an answer."""
        if not self.last or line.after_blank or _ANSWER.match(line.text) or self._looks_like_heading(line):
            return False
        restarts = following and following.kind == "numbered" and following.number == "1"
        if line.text.endswith(_SENTENCE_ENDS):
            return not (restarts and self.last.text.endswith(_SENTENCE_ENDS))
        runs_on = following and following.kind == "words" and following.text[0].islower()
        is_full = len(self.last.whole) + len(line.text.split()[0]) >= FULL_LINE * self.width
        return bool(runs_on or (is_full and not restarts and not self.last.text.endswith(_SENTENCE_ENDS)))

    def _open(self, line: Line, number: str = "") -> None:
        if self.candidate and not self.ticket:
            self.section = self.result.left_out.pop()
        self.in_ticket += 1
        if self.ticket and "." not in number:
            number = f"{self.ticket}.{number or self.in_ticket}"
        self.result.questions.append(Question(number or str(len(self.result.questions) + 1), line.text, self.section))
        self.opened, self.last, self.candidate = line, line, None

    def _extend(self, line: Line) -> None:
        question = self.result.questions[-1]
        if len(question.text) <= LONGEST_QUESTION:  # past that it is refused, and copying it again and again is slow
            is_hyphenated = re.search(r"\w-$", question.text)
            question.text = f"{question.text}{'' if is_hyphenated else ' '}{line.whole}".strip()
        self.last = line

    def _head(self, line: Line) -> None:
        if len(line.text) > LONGEST_HEADING:
            self.result.left_out.append(line.whole)
        else:
            if self.section and not (self.result.questions and self.result.questions[-1].section == self.section):
                self.result.left_out.append(self.section)
            self.section = line.whole.lstrip("# ")
        self.opened = self.last = self.parent = self.candidate = None

    def _leave_out(self, line: Line) -> None:
        stands_alone = self.last or line.after_blank or not self.opened
        is_short = len(line.whole) <= LONGEST_HEADING and line.kind == "words" and not _ANSWER.match(line.text)
        is_indented = self.opened and line.indent > self.opened.indent
        self.candidate = line if stands_alone and is_short and not is_indented and line.text[-1] != "?" else None
        self.result.left_out.append(line.whole)
        self.last = None


def _is_set_apart(line: Line, above: Line) -> bool:
    return line.indent > above.indent + 1 or line.sign != above.sign


def _is_under(line: Line, question: Line) -> bool:
    """Whether it numbers a part of the question."""
    if question.kind != "numbered" or not line.number.isdigit() or not _is_set_apart(line, question):
        return False
    return line.indent > question.indent + 1 or line.text[:1].islower()


def _heads(line: Line, following: Line) -> bool:
    """“2. Time series” before “2.1”, or before a list of its own whose items are sentences."""
    if following.kind != "numbered" or following.text[:1].islower():
        return False
    is_own_list = following.number == "1" and _is_set_apart(following, line) and not line.text.endswith((":", "?"))
    return following.number.startswith(f"{line.number}.") or is_own_list
