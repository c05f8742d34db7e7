from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.course.merging import differences, merge

BASE = "# Title\n\nOne. Two. Three.\n\n- a\n- b\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        (("One", "1"), ("Three", "3"), "# Title\n\n1. Two. 3.\n\n- a\n- b\n"),
        (("- a", "- A"), ("- b", "- B"), "# Title\n\nOne. Two. Three.\n\n- A\n- B\n"),
        (("- b\n", "- b\n- c\n"), ("- b", "- B"), "# Title\n\nOne. Two. Three.\n\n- a\n- B\n- c\n"),
        (("- a\n", ""), ("Title", "Name"), "# Name\n\nOne. Two. Three.\n\n- b\n"),
        (("- b", "- B"), ("- b\n", "- B\n- c\n"), "# Title\n\nOne. Two. Three.\n\n- a\n- B\n- c\n"),
    ],
)
def test_changes_to_different_lines_or_sentences_merge(ours, theirs, merged):
    for sides in ((ours, theirs), (theirs, ours)):
        result = merge(BASE, *(BASE.replace(*side) for side in sides))
        assert (result.text, result.clashes) == (merged, [])


def test_two_changes_to_one_formula_clash_though_their_words_differ():
    result = merge("So. $a / n + b$\n", "So. $a / m + b$\n", "Thus. $a / n - b$\n")

    assert [(clash.ours, clash.theirs) for clash in result.clashes] == [("$a / m + b$\n", "$a / n - b$\n")]
    assert result.text == "Thus. $a / m + b$\n"
    assert result.taking(result.clashes[0].key) == "Thus. $a / n - b$\n"


def test_a_paragraph_that_both_added_is_not_doubled():
    ours = BASE.replace("One.", "New.\n\nOne.")

    assert merge(BASE, ours, ours.replace("Title", "Name")).text.count("New.") == 1


def test_with_no_common_version_every_difference_is_shown():
    assert [clash.theirs for clash in merge("", "a\nb\n", "a\nb\nc\n").clashes] == ["c\n"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from([". ", ".\n", ".\n\n"])), min_size=1))
def test_nothing_that_either_side_wrote_is_lost_or_doubled(choices):
    def version(side):
        pieces = []
        for index, (*actions, end) in enumerate(choices):
            old, new = f"old{index}x{end}", f"{'AB'[side]}{index}x{end}"
            pieces.append([old, old, new, old + new, ""][actions[side]])
        return "".join(pieces)

    base, ours, theirs = "".join(f"old{index}x{end}" for index, (*_, end) in enumerate(choices)), version(0), version(1)
    result = merge(base, ours, theirs)

    shown = result.text.split() + " ".join(clash.theirs for clash in result.clashes).split()
    assert all(result.text.split().count(word) == 1 for word in ours.split() if word.startswith("A"))
    assert all(shown.count(word) == 1 for word in theirs.split() if word.startswith("B"))
    assert merge(base, base, theirs).text == theirs
    if result.base and not result.clashes:
        assert merge(result.base, result.text, theirs).text == result.text


def test_a_clash_among_moved_lines_is_the_same_at_the_next_merge():
    random, lines = Random(1), [f"Line {n}.\n" if n % 3 else "\n" for n in range(9)]

    def version(mark):
        moved = [*lines]
        for _ in range(2):
            moved.insert(random.randrange(9), moved.pop(random.randrange(9)))
        moved[random.randrange(9)] = mark
        return "".join(moved)

    for _ in range(500):
        theirs = version("Theirs.\n")
        first = merge("".join(lines), version("Ours.\n"), theirs)
        again = merge(first.base, first.text, theirs)
        assert (again.text, len(again.clashes)) == (first.text, len(first.clashes))


CARD = "# Q\n\nIntro.\n\n$$\na\n$$\n\n" + "".join(f"/// {name}\n{name} text.\n///\n\n" for name in "bcde")


def edited(lines, *edits):
    """An edit maps a line's number to what is put before it, and to what it becomes."""
    return "".join(
        "".join(added.get(at, "") for added, _ in edits) + next((new[at] for _, new in edits if at in new), line)
        for at, line in enumerate(lines)
    )


def random_edit(random, lines, mark):
    added, new = {}, {}
    for at in random.sample(range(0, len(lines) - 4, 4), 2):
        at, words = at + random.randrange(4), f"{mark}{at}.\n"
        match random.choice(["add", "rewrite", "delete", "replace"]):
            case "add":
                added[at] = random.choice([words, f"{words}\n", f"/// {words}///\n\n"])
            case "rewrite":
                new[at] = words
            case action:
                new |= dict.fromkeys(range(at, at + random.randint(1, 4)), "") | {at: words * (action == "replace")}
    return added, new


def test_a_merge_with_no_clash_has_both_edits_where_they_were_made():
    random, lines, merged = Random(1), CARD.splitlines(keepends=True), 0
    for _ in range(2500):
        ours, theirs = random_edit(random, lines, "Ours"), random_edit(random, lines, "Theirs")
        result = merge(CARD, edited(lines, ours), edited(lines, theirs))
        if not result.clashes and not ours[1].keys() & theirs[1].keys():
            merged += 1
            assert result.text.split() in (edited(lines, ours, theirs).split(), edited(lines, theirs, ours).split())
    assert merged > 500


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("bcdeaf", "bcdef"), ("bcdeaf", "bcadef"), ("bcdeaf", "Abcdef"), ("abXcdef", "abcdeXf"), ("bcdeaf", "abcdeXf")],
)
def test_a_moved_line_is_not_doubled_lost_or_brought_back(ours, theirs):
    base, *sides = ("".join(f"{letter}\n" for letter in text) for text in ("abcdef", ours, theirs))
    for one, other in (sides, sides[::-1]):
        for cautious in (False, True):
            result = merge(base, one, other, cautious=cautious)
            assert (result.text, bool(result.clashes)) == (one, True)


@pytest.mark.parametrize("theirs", ["bcdefH", "bcadefH"])
def test_a_clash_elsewhere_does_not_hide_what_befell_a_moved_line(theirs):
    base, ours, theirs = ("".join(f"{letter}\n" for letter in text) for text in ("abcdefg", "bcdeafG", theirs))
    result = merge(base, ours, theirs)

    assert result.text == ours
    assert "a\n" in [clash.ours + clash.theirs for clash in result.clashes]


@pytest.mark.parametrize(
    "added",
    [
        "/// mistake\nNot @.\n///",
        "1. Take @.\n2. Square @.",
        "So @ grows, т. е. @ is larger.",
        "$$\n\\begin{aligned}\n@&=1\n\\end{aligned}\n$$",
    ],
)
def test_unlike_additions_of_one_form_merge(added):
    first, second = (added.replace("@", name) + "\n\n" for name in "xy")
    result = merge(BASE, BASE.replace("One.", first + "One."), BASE.replace("- a", second + "- a"))

    assert (result.text, result.clashes) == (f"# Title\n\n{first}One. Two. Three.\n\n{second}- a\n- b\n", [])


@pytest.mark.parametrize("listing", ["```\n@\n```\n", "$$\n@\n$$\n"])
def test_a_block_is_never_left_with_the_fence_of_another(listing):
    box, rest = "/// mistake\nNot so.\n///\n", "\nThe rest.\n"
    added, rewritten = f"{box}\n{listing.replace('@', 'x')}{rest}", listing.replace("@", "y") + rest

    for ours, theirs in (added, rewritten), (rewritten, added):
        result = merge(box + rest, ours, theirs)
        assert (result.text, bool(result.clashes)) == (ours, True)


def test_differences_name_the_words():
    assert differences(BASE, BASE.replace("Two", "2")) == [
        [("same", "One. "), ("removed", "Two"), ("added", "2"), ("same", ". Three.\n")]
    ]
    assert differences("a b c\n", "a x y\n") == [[("same", "a "), ("removed", "b c"), ("added", "x y"), ("same", "\n")]]
