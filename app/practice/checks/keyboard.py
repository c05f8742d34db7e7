"""A formula in plain keyboard signs, whether it came in Unicode, in TeX or from a Russian layout."""

import re
import unicodedata
from itertools import groupby

from app.course.greek import GREEK

_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХУаеорсухкпмтµϵϕ", "ABEKMHOPCTXYaeopcyxknmtμεφ")
_SIGNS = {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "÷": ":", "∑": "Σ", ";": ","}
_BRACKETS = {"[": "(", "]": ")", "{": "(", "}": ")"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_TO_KEYBOARD = str.maketrans(_SIGNS | _BRACKETS | _ACCENTS | {letter: name for name, letter in GREEK.items()})
_TEX_ACCENT = re.compile(r"\\(?:wide)?(hat|tilde|bar|overline) *(?:\{\\?(\w+)\}|\\([a-zA-Z]+)|([a-zA-Z]))")
_TEX_FONT = re.compile(r"\\(?:math(?:rm|it)|operatorname|text)\{(\w+)\}")
_TEX_SPACING = re.compile(r"\\(?:left|right|limits|math(?:rm|it)|operatorname|text|[,;! ])|\$")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?i)сумма?", "sum"),
        (r"(?i)корень(?: из)?", "sqrt"),
        (r"(?i)среднее|срзнач", "mean"),
        (r"(?<=[a-zA-Zху])_?ср\b", "bar"),
        (r"\\(?:bar|overline) *\{([^{}]+)\}", r" mean(\1)"),
        (r"\\sum(?:_(?:\{[^{}]*\}|\w))?(?:\^(?:\{[^{}]*\}|\w))?", " Σ"),
        (r"\\Sigma", "Σ"),
        (r"\\d?frac *(\w) *(\w)", r"\\frac{\1}{\2}"),
        (r"_\{ ?\\?(\w+)\}", r"_\1"),
        (r"\\cdot|\\times", "*"),
        (r"\{,\}", ","),
        (r"\\var(?=epsilon|phi|theta|rho)|\\(?=[A-Za-z][a-z])", " "),
        (r"\\(?=[{}])|(?<=_) ", ""),
        (r"\\", "/"),
    )
]


def to_keyboard(typed: str) -> str:
    """`σ²·x̄` and `\\sigma^2\\cdot\\bar x` both as `sigma^(2)*xbar`, give or take brackets."""
    text = "".join(_lowered(level, "".join(run)) for level, run in groupby(typed, _level))
    text = _TEX_ACCENT.sub(_accent_last, _TEX_SPACING.sub(" ", _TEX_FONT.sub(r" \1", text)))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    # A word in Russian stays as it is, to be quoted in the refusal.
    text = re.sub(r"[^\W\d_]+", _latin_if_alike, text)
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_TO_KEYBOARD))


def _level(character: str) -> str:
    return unicodedata.decomposition(character).partition(" ")[0]


def _lowered(level: str, run: str) -> str:
    if level == "<super>":
        return f"^({run})"
    return f"_({run})" if level == "<sub>" and "₋" in run else run


def _accent_last(accent: re.Match[str]) -> str:
    base, _, index = (accent[2] or accent[3] or accent[4]).partition("_")
    name = accent[1].replace("overline", "bar")
    return f" mean({base})" if name == "bar" and len(base) == 2 and base not in GREEK else f" {base}{name}{index}"


def _latin_if_alike(word: re.Match[str]) -> str:
    latin = word[0].translate(_LOOK_ALIKES)
    return word[0] if re.search("[а-яё]", latin, re.IGNORECASE) else latin
