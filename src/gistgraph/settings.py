"""Settings are frozen dataclasses, filled from the tables of a recipe or a model's config."""

from dataclasses import is_dataclass
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from gistgraph.errors import OptionError

Settings = TypeVar("Settings")
Count = Annotated[int, "above zero"]  # Any other number in a recipe may be zero.
Amount = Annotated[float, "above zero"]


def from_table(kind: type[Settings], table: Any, where: str = "") -> Settings:
    """Build `kind` from a table, whose names and types are checked. Omitted ones take defaults."""
    if not isinstance(table, dict):
        raise OptionError(f"{where or 'the recipe'} is {table!r}; it must be a table")
    hints = get_type_hints(kind, include_extras=True)
    values = {}
    for name, value in table.items():
        path = f"{where}.{name}".lstrip(".")
        if name not in hints:
            raise OptionError(f"there is no setting {path}; choose from {', '.join(hints)}")
        values[name] = _checked(hints[name], value, path)
    return kind(**values)


def _checked(hint: Any, value: Any, path: str) -> Any:
    if get_origin(hint) is Annotated:
        if not (value := _checked(get_args(hint)[0], value, path)):
            raise OptionError(f"{path} is {value}; it must be above zero")
        return value
    if isinstance(hint, type) and is_dataclass(hint):
        return from_table(hint, value, path)
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        if value not in arguments:
            raise OptionError(f"{path} is {value!r}; choose from {', '.join(arguments)}")
        return value
    if hint is float and type(value) is int:
        value = float(value)
    if type(value) is not (origin or hint):
        raise OptionError(f"{path} is {value!r}; it must be of type {(origin or hint).__name__}")
    if origin is dict:
        return {key: _checked(arguments[1], item, f"{path}.{key}") for key, item in value.items()}
    if hint in (int, float) and not value >= 0:
        raise OptionError(f"{path} is {value}; it must be zero or more")
    return value
