"""Keeps out what Firefox 115, Safari 15.4 or Chrome 109 cannot read. The versions are from MDN's compatibility data.

`:has()` and container queries are allowed, for touches that a page can do without.
"""

import re

import pytest

from app import paths

# What is too new, with a sample of it.
CSS = {
    "nesting": (r"&|^(?!\s*@)[^{}\n]*\{[^{}]*\{", "a {\n  b { top: 0; }\n}"),
    "a range in a media query": (r"@media[^{]*[<>]", "@media (width < 30rem) {}"),
    "the scripting media feature: use no-script.css": (r"\(scripting", "@media (scripting: none) {}"),
    "a colour function": (r"color-mix\(|light-dark\(|\(from ", "a { color: light-dark(red, tan); }"),
    "a new at-rule": (r"@(scope|property|starting-style)\b", "@scope (a) {}"),
    "a new value": (r"\bsubgrid\b|: safe |\d(r?lh|cq[whib])\b", "a { justify-content: safe center; }"),
    "a new selector": (r":(user-(in)?valid|popover-open|open|dir)\b|::details-content", "a:user-invalid {}"),
    "`:has()` in a list, all of which is then dropped": (
        r"^[^{(\n]*,[^{\n]*:has\(|:has\([^(){]*\)[^{()]*,",
        "a, b:has(c) {}",
    ),
    "more than a line in `text-decoration`": (r"text-decoration: \w+ ", "a { text-decoration: underline 1px; }"),
    "a property without its -webkit- twin before it": (
        r"^(?:(?!-webkit-).)*[ {](user-select|mask|mask-image|backdrop-filter|print-color-adjust):",
        "a { user-select: none; }",
    ),
    "alternative text without a plain `content` before it": (
        r'\{(?:(?!content:)[^}])*content: "[^"]*" /',
        'a::after { content: "+" / ""; }',
    ),
}
SCRIPTS = {
    "a new static method": (
        r"AbortSignal\.(timeout|any)|\.groupBy\(|Promise\.(withResolvers|try)|\.fromAsync|URL\.(canParse|parse)",
        "AbortSignal.timeout(5)",
    ),
    "a new method": (
        r"\.(to(Sorted|Reversed|Spliced)|with|union|intersection|difference|requestSubmit|checkVisibility|\w+Popover)\(",
        "rows.toSorted()",
    ),
    "a method of an iterator": (r"\.(keys|values)\(\)\.(map|filter|find|some|every|toArray)\(", "a.keys().map(f)"),
    "an ARIA property: use the attribute": (r"\.aria[A-Z]", "cell.ariaSort = null"),
    "a missing interface": (r"\b((De)?[cC]ompressionStream|requestIdleCallback)\b", "requestIdleCallback(f)"),
    "new syntax": (r"\(\?<[=!]|\bstatic \{", "/(?<=a)b/"),
}


def without_comments(source):
    return re.sub(r"/\*.*?\*/|(?<!\S)//[^\n]*", "", source, flags=re.DOTALL)


@pytest.mark.parametrize(
    ("suffix", "feature", "pattern", "sample"),
    [
        pytest.param(suffix, feature, *rule, id=feature)
        for suffix, rules in {"css": CSS, "js": SCRIPTS}.items()
        for feature, rule in rules.items()
    ],
)
def test_no_file_uses(suffix, feature, pattern, sample):
    files = [*paths.STATIC.rglob(f"*.{suffix}"), *paths.TEMPLATES.rglob(f"*.{suffix}")]
    uses = [
        f"{file.name}: {found[0][-80:]}"
        for file in files
        for found in re.finditer(pattern, without_comments(file.read_text("utf-8")), re.MULTILINE)
    ]

    assert files
    assert re.search(pattern, sample, re.MULTILINE)
    assert uses == [], f"too new for the oldest browsers supported: {feature}"
