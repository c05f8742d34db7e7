"""A card whose exercise has no calculator and several answers, to add to the small course."""

CARD = r"""---
id: shares
exercise:
  draw:
    y: {from: 11, to: 99, count: 3}
  compute:
    total: sum(y)
    centre: total / 3
  where: [total > 40]
  answers:
    centre:
      answer: centre
      slips:
        no-division: total
    share: {answer: 100 * max(y) / total, decimals: 1, unit: percent}
---
# What is a share?

A part over the whole.

/// exercise
Three farms grew {{ y }} tonnes.
///

/// answer | centre
The mean $\overline y$
///

/// answer | share
The largest share
///

/// slip | no-division
That is the sum of $\{y_i\}$.
///

/// solution
The sum is {{ total }}.
So $\overline y={{ answers.centre }}$.
///
"""
PATH = "2-orbits/shares.md"


def add_exercise(content, text=CARD):
    (content / PATH).write_text(text)
    return content
