"""Formulas for MathJax, which Anki typesets with. It lacks the course's macros and some commands that the site has."""

import re
from collections.abc import Mapping
from html import escape, unescape

_FUNCTIONS = "tg ctg cotg cosec arctg arcctg sh ch th cth"
_CAPITALS = "Alpha=A Beta=B Epsilon=E Zeta=Z Eta=H Iota=I Kappa=K Mu=M Nu=N Omicron=O Rho=P Tau=T Chi=X"
_NUMBER_SETS = "R=R Reals=R reals=R N=N natnums=N Z=Z Complex=C cnums=C"
_OTHER_NAMES = (
    "bm=boldsymbol bold=mathbf emph=textit underbar=underline widecheck=check medspace=: thickspace=; empty=emptyset"
    " exist=exists infin=infty isin=in sub=subset sube=subseteq supe=supseteq plusmn=pm lang=langle rang=rangle"
    " larr=leftarrow rarr=rightarrow uarr=uparrow darr=downarrow harr=leftrightarrow lrarr=leftrightarrow"
    " lArr=Leftarrow Larr=Leftarrow rArr=Rightarrow Rarr=Rightarrow hArr=Leftrightarrow Harr=Leftrightarrow"
    " lrArr=Leftrightarrow Lrarr=Leftrightarrow bull=bullet sdot=cdot dag=dagger ddag=ddagger real=Re image=Im"
)
_FORMULA = re.compile(r'<span class="math( display)?" data-tex="([^"]*)">.*?</span>', re.DOTALL)
_COMMAND = re.compile(r"\\([a-zA-Z]+)")


def _defined(pairs: str, pattern: str) -> dict[str, str]:
    return {name: pattern % body for name, body in (pair.split("=") for pair in pairs.split())}


MISSING_COMMANDS = {
    **{name: rf"\operatorname{{{name}}}" for name in _FUNCTIONS.split()},
    **_defined(_CAPITALS, r"\mathrm{%s}"),
    **_defined(_NUMBER_SETS, r"\mathbb{%s}"),
    **_defined(_OTHER_NAMES, r"\%s"),
    **_defined(r"argmin=arg\,min argmax=arg\,max plim=plim", r"\operatorname*{%s}"),
    "degree": r"{}^\circ",
}


def with_mathjax(html: str, macros: Mapping[str, str]) -> str:
    """Each formula defines the commands that it needs, since a card may be the first that Anki shows."""
    bodies = MISSING_COMMANDS | dict(macros)

    def definitions(tex: str, known: set[str]) -> str:
        written = ""
        for name in _COMMAND.findall(tex):
            if name in bodies and name not in known:
                known.add(name)
                body = bodies[name]
                parameters = "".join(sorted(set(re.findall(r"#\d", body))))
                written += definitions(body, known) + rf"\def\{name}{parameters}{{{body}}}"
        return written

    def formula(found: re.Match[str]) -> str:
        tex = unescape(found[2])
        source = escape(definitions(tex, set()) + tex, quote=False)
        return rf"\[{source}\]" if found[1] else rf"\({source}\)"

    return _FORMULA.sub(formula, html)
