"""The symbols of a typed formula: how each is typeset, and the ways that people spell it."""

import re
import unicodedata
from dataclasses import dataclass

from app.course.greek import GREEK

_LOOK_ALIKES = str.maketrans("АВЕКМНОРСТХУаеорсухкпмтµϵϕ", "ABEKMHOPCTXYaeopcyxknmtμεφ")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "0123456789-n")
_SIGNS = {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "⋅": "*", "∙": "*", "÷": "/", ":": "/", "∑": "Σ"}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_TO_KEYBOARD = str.maketrans(_SIGNS | _ACCENTS | {letter: name for name, letter in GREEK.items()})
_TEX_ACCENT = re.compile(r"\\(?:wide)?(hat|tilde|bar|overline) *(?:\{\\?(\w+)\}|\\([a-zA-Z]+)|([a-zA-Z]))")
_TEX_SPACING = re.compile(r"\\(?:left|right|math(?:rm|it)|operatorname|text|[,;! ])|\$")


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    tex: str
    is_list: bool = False

    @property
    def is_disguised(self) -> bool:
        """Whether its name could not be told from its look, as `b2` from β̂₂."""
        return self.tex != tex_by_rule(self.name)

    @property
    def spellings(self) -> set[str]:
        """Without underscores, which may be typed anywhere in them or not at all."""
        as_seen = re.sub(r"[_\s]", "", to_keyboard(self.tex))
        spellings = {self.name.replace("_", ""), *re.findall(r"^[A-Za-z][A-Za-z0-9]*$", as_seen)}
        return spellings | {spelling + index for spelling in spellings for index in "it" if self.is_list}


def to_keyboard(typed: str) -> str:
    """`σ²·x̄` and `\\sigma^2\\cdot\\bar x` both as `sigma^(2)*xbar`, give or take brackets."""
    text = re.sub(r"[⁰¹²³⁴-⁹⁻ⁿ]+", lambda raised: f"^({raised[0].translate(_SUPERSCRIPTS)})", typed)
    text = _TEX_ACCENT.sub(_accent_last, _TEX_SPACING.sub(" ", text))
    text = re.sub(r"_\{(\w+)\}", r"_\1", re.sub(r"\\cdot|\\times", "*", text))
    text = re.sub(r"\\var(?=[a-z])", " ", text).replace("\\", " ").replace("{,}", ",")
    # A word in Russian stays as it is, to be quoted in the refusal.
    text = re.sub(r"[^\W\d_]+", _latin_if_alike, text)
    text = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_TO_KEYBOARD))
    return re.sub(r"([A-Za-z]+)_\([it] ?- ?1\)", r" lag(\1)", text.translate(str.maketrans("[]{}", "()()")))


def _accent_last(accent: re.Match[str]) -> str:
    return f" {accent[2] or accent[3] or accent[4]}{accent[1].replace('overline', 'bar')}"


def _latin_if_alike(word: re.Match[str]) -> str:
    latin = word[0].translate(_LOOK_ALIKES)
    return word[0] if re.search("[а-яё]", latin, re.IGNORECASE) else latin


def tex_by_rule(name: str) -> str:
    """`beta2` is β₂ and `s_x` is sₓ."""
    base, index = re.fullmatch(r"(.+?)(?:_|(?=\d)|$)(.*)", name).groups()  # type: ignore[union-attr]
    return _letters(base) + (f"_{{{','.join(map(_letters, index.split('_')))}}}" if index else "")


def _letters(word: str) -> str:
    if word in GREEK:
        return r"\varepsilon" if word == "epsilon" else f"\\{word}"
    return rf"\mathit{{{word}}}" if len(word) > 1 and word.isalpha() else word
