"""A card with a check of every kind, to add to the small course."""

from app.practice.checks import pose
from app.services.content.checking import load_folder

CARD = r"""---
id: fit
checks:
  adjusted:
    point: 1
    draw:
      ESS: {from: 10, to: 90}
      RSS: {from: 5, to: 60}
      TSS: ESS + RSS
      R: sqrt(ESS/TSS)
      n: {from: 12, to: 40}
      k: {from: 2, to: 6}
    formula: 1 - (RSS/(n - k))/(TSS/(n - 1))
  slope:
    draw:
      n: {from: 5, to: 8}
      x: {from: 1, to: 20, count: n}
      y: {from: 1, to: 20, count: n}
      xbar: mean(x)
      ybar: mean(y)
      sigma_u: {from: 1, to: 9}
    symbols: {xbar: '\overline x', ybar: '\overline y'}
    formula: sum((x - xbar)*(y - ybar))/sum((x - xbar)^2)
  noise: {point: 2}
  sign:
    calculator: ols
    draw: {x: {from: 1, to: 30, count: 8}, y: {from: 1, to: 30, count: 8}}
    show: {section: fit, block: chart}
    when: [coefficients.1 > 0.4, coefficients.1 < -0.4]
---
# How well does a line fit?

/// gist
Compare its [errors](card:seasons) with the spread of $y$.
///

/// points
- Sums of squares are divided by their degrees of freedom.
- Noise never lowers $R^2$.
///

The whole answer.

/// check | adjusted
Write adjusted $R^2$.

=> Each sum has its own degrees of freedom.
///

/// check | slope
Write the slope.
///

/// check | noise
Noise is added. What is certain?

- [ ] The fit has $|t|<1$. | Only two times in three.
- [x] Plain $R^2$ does not fall. | The old fit is still there.
- [ ] Nothing changes. | The slope moves.
///

/// check | steps
Put the steps in order.

1. Fit the line. | Residuals need it.
2. Square the residuals. | Signs must not cancel.
3. Add them up. | That is the loss.
///

/// check | sign
Which way does the cloud lean?

- [?] Up. | That takes a positive slope; it is {{ coefficients.1 }}.
- [?] Down. | That takes a negative one.
///

/// names
- goodness of fit
///
"""
PATH = "2-orbits/fit.md"


def add_card(content, text=CARD):
    (content / PATH).write_text(text)
    return content


def poser(content):
    course = load_folder(add_card(content))[0]
    return lambda name, seed=0, language="en": pose(course, course.cards["fit"], name, seed, language)
