"""A request's options, as its model declares them. The flags and the pages are made from these."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import AliasChoices, BeforeValidator, Field, create_model
from pydantic.fields import FieldInfo

from puzzlebus.runtime.work import Question

FROM_DIGITS = BeforeValidator(lambda given: int(given) if given in list("0123456789") else given)
"""A choice among numbers is text on a command line, and a `Literal` does not read that."""


@dataclass(frozen=True)
class Flag:
    """In an option's `Annotated`, what its type does not tell the command line."""

    example: str = ""
    each: str = ""
    """For a list: the name of the flag that is repeated, once for each item."""
    is_twin: bool = False
    """Its help leaves the limits and the default to the option that it repeats."""


class Option(NamedTuple):
    name: str
    description: str
    type: object
    default: Any
    choices: tuple[object, ...]
    least: float | None
    most: float | None
    longest: int | None
    flag: Flag


def if_any() -> Any:
    """A field that is not written when it has no value."""
    return Field(None, exclude_if=lambda value: value is None)


def twins(model: type[Question], names: Iterable[str], prefix: str) -> type[Question]:
    """The model with those options once more, each with the prefix, and read in the same way."""
    fields: dict[str, Any] = {}
    for name in names:
        field = model.model_fields[name]
        flag, spelling = _option(name, field).flag, f"{prefix}-{name}"
        each = flag.each and f"{prefix}-{flag.each}"
        marks = [mark for mark in field.metadata if not isinstance(mark, Flag)]
        marks.append(replace(flag, each=each, is_twin=True))
        fields[f"{prefix}_{name}"] = (
            Annotated[field.annotation, *marks],
            Field(
                field.default,
                description=f"The same option, for the {prefix}'s picture.",
                validation_alias=AliasChoices(*dict.fromkeys([spelling, each or spelling])),
            ),
        )
    return create_model(f"{model.__name__}Twice", __base__=model, **fields)


def options_of(model: type[Question]) -> list[Option]:
    return [_option(name, field) for name, field in model.model_fields.items()]


def _option(name: str, field: FieldInfo) -> Option:
    type_, marks = _unwrapped(field.annotation)
    marks += field.metadata

    def limit(kind: str) -> Any:
        return next((getattr(mark, kind) for mark in marks if hasattr(mark, kind)), None)

    return Option(
        name=name,
        description=" ".join((field.description or "").split()),
        type=type_,
        default=None if field.is_required() else field.default,
        choices=get_args(type_) if get_origin(type_) is Literal else (),
        least=limit("ge"),
        most=limit("le"),
        longest=limit("max_length"),
        flag=next((mark for mark in marks if isinstance(mark, Flag)), Flag()),
    )


def _unwrapped(annotation: object) -> tuple[object, list[object]]:
    """A type without its `| None`, and the marks and limits that it is annotated with."""
    if get_origin(annotation) in (Union, UnionType):
        (annotation,) = (each for each in get_args(annotation) if each is not NoneType)
    if get_origin(annotation) is not Annotated:
        return annotation, []
    type_, *marks = get_args(annotation)
    limits = [limit for mark in marks if isinstance(mark, FieldInfo) for limit in mark.metadata]
    return type_, marks + limits
