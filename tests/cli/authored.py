"""What the authoring commands have written."""

from app.course.course import build_course
from app.services.content.course_folder import read_folder


def cards_in(folder):
    course = build_course(read_folder(folder)[0])
    return [
        (course.chapters[card.chapter].original.title, card.number, card.original.title, card.original.body)
        for card in course.cards.values()
    ]
