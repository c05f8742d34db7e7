"""Finds calculators and generators by name, importing only what is asked for."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from app.calculators import catalog, generators
from app.calculators.framework import Calculator, Generator, Topic
from app.problems import Problem
from app.text import Text


class UnknownCalculator(Problem):
    wording = Text("There is no calculator “@name”. There are: @known.")


@cache
def names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(catalog.__path__)]


def find(name: object) -> type[Calculator[Any]]:
    if name not in names():
        raise UnknownCalculator(field="calculator", name=str(name), known=names())
    return _declared(str(name))


@cache
def _declared(name: str) -> type[Calculator[Any]]:
    module = import_module(f"{catalog.__name__}.{name.replace('-', '_')}")
    return next(
        member
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Calculator) and getattr(member, "name", None) == name
    )


def everything() -> list[type[Calculator[Any]]]:
    return sorted(map(find, names()), key=lambda calculator: list(Topic).index(calculator.topic))


@cache
def all_generators() -> dict[str, type[Generator]]:
    modules = [
        import_module(f"{generators.__name__}.{found.name}") for found in pkgutil.iter_modules(generators.__path__)
    ]
    members = [member for module in modules for member in vars(module).values() if isinstance(member, type)]
    return {member.name: member for member in members if issubclass(member, Generator) and hasattr(member, "name")}
