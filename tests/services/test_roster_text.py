import pytest

from app.services.accounts.roster_text import read_names
from app.services.accounts.spellings import pair_up

TWO = ["Ёлкина Анна Петровна", "Петров-Водкин Иван"]
PASTES = {
    "plain": "Ёлкина Анна Петровна\nПетров-Водкин Иван",
    "numbered, from Windows": "\ufeff1. Ёлкина  Анна\u00a0Петровна \r\n\r\n2)Петров-Водкин Иван\r\n",
    "Word's list": "1.\tЁлкина Анна Петровна\n\uf0b7\tПетров-Водкин Иван",
    "Word's table, a cell a line": "№ п/п\nФ.И.О.\n1\nЁлкина Анна Петровна\n2\nПетров-Водкин Иван",
    "decomposed on a Mac": "Е\u0308лкина Анна Петровна\rПетров-Водкин Иван",
    "titled": "Список группы ЭК-21\nЭК-21\n1 Ёлкина Анна Петровна\n2 Петров-Водкин Иван\nИтого: 2",
    "under a letterhead": "Финансовый университет\nОчное отделение\n1. Ёлкина Анна Петровна\n2. Петров-Водкин Иван",
    "pasted below a name": "Ёлкина Анна Петровна\nФИО\nПетров-Водкин Иван",
    "first names first": "Имя,Отчество,Фамилия\nАнна,Петровна,Ёлкина\nИван,,Петров-Водкин",
    "other columns": "1\tЭК-21\tЁлкина Анна Петровна\t210345\tбюджет\n2\tЭК-21\tПетров-Водкин Иван\t210346\tдоговор",
    "a header": "Город\tФИО студента\tОценка\nТверь\tЁлкина Анна Петровна\t5\nНижний Тагил\tПетров-Водкин Иван\t",
    "three columns": "№\tФамилия\tИмя\tОтчество\n1\tЁлкина\tАнна\tПетровна\n2\tПетров-Водкин\tИван\t",
    "three with no header": "Ёлкина\tАнна\tПетровна\ta@b.test\nПетров-Водкин\tИван\t\tбюджет",
    "CSV": '№;"Фамилия, имя, отчество";Почта\n1;"Ёлкина Анна Петровна";a@b.test\n2;Петров-Водкин Иван;c@d.test',
    "a cell of two lines": '1\t"Ёлкина\nАнна Петровна"\n2\tПетров-Водкин Иван',
    "side by side": "1\tЁлкина Анна Петровна\t2\tПетров-Водкин Иван",
    "on one line": "Ёлкина Анна Петровна, Петров-Водкин Иван",
    "with addresses": "Ёлкина Анна Петровна anna@b.test\nПетров-Водкин Иван — староста",
}


@pytest.mark.parametrize("text", PASTES.values(), ids=PASTES)
def test_a_roster_reads_the_same_however_it_is_pasted(text):
    assert read_names(text).names == TWO


def test_namesakes_and_odd_names_stay_and_read_the_same_again():
    names = ["Ким Ю.", "Ким Ю.", "Иванов Иван (2004)", "O'Neil de la Cruz", "Имяров И.И.", "Курсова Ия", "Ли"]

    assert read_names("\n".join(f"{n}. {name}" for n, name in enumerate(names, 1))).names == names
    assert read_names("\n".join(names)).names == names


def test_a_line_that_is_left_out_is_named():
    assert read_names("Группа 101\nЁлкина Анна\n17\nanna@b.test").skipped == ["Группа 101", "anna@b.test"]


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("анна петровна елкина", 0),
        ("Анна Ёлкина", 0),
        ("Ёлкина А.П.", 0),
        ("Иванов Иван", None),
        ("Иванов Иван Ильич", 2),
        ("Ёлкина", None),
        ("Ёлкина Алла", None),
    ],
)
def test_a_shorter_name_is_matched_only_if_it_fits_one_person(typed, place):
    roster = dict(enumerate(["Ёлкина Анна Петровна", "Иванов Иван Петрович", "Иванов Иван Ильич"]))

    assert pair_up({"key": typed}, roster).get("key") == place
