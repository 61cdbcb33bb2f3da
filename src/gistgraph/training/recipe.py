"""Recipes: TOML tables that hold a task and the settings that differ from its defaults."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gistgraph.errors import OptionError
from gistgraph.files import decode
from gistgraph.runtime.folder import ModelFolder

_BUNDLED = Path(__file__).parent / "recipes"
_FINE_TUNING = {"minutes": 0, "learning_rate": 5e-4}
# A team's words must be learned outright. That raises the validation loss while names get better,
# so the last weights are kept.
_ADAPTING = {"learning_rate": 2e-3, "validations": 1}


def bundled_recipes() -> dict[str, str]:
    """Each bundled recipe's name, and the comment on its first line."""
    return {
        path.stem: path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        for path in sorted(_BUNDLED.glob("*.toml"))
    }


def read_recipe(recipe: str, within: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A bundled recipe by name, or a TOML file. It lies over the recipe that it `extends`."""
    path = _BUNDLED / f"{recipe}.toml"
    if recipe not in bundled_recipes():
        path = within[-1].parent / recipe if within else Path(recipe)
    if path.resolve() in within:
        raise OptionError(f"{path} extends itself; extend another recipe")
    try:
        table = tomllib.loads(decode(path.read_bytes()))
    except OSError:
        raise OptionError(
            f"there is no recipe {recipe!r}; give a TOML file, or a name from --list"
        ) from None
    except ValueError as error:
        raise OptionError(f"{path} is not valid TOML: {error}") from error
    base = table.pop("extends", None)
    return _over(read_recipe(str(base), (*within, path.resolve())), table) if base else table


def _over(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {name: _over(base.get(name), value) for name, value in changes.items()}


def recipe_of(model: str) -> dict[str, Any]:
    """A model's recipe, for fine-tuning it: on other data, gently, and with no time budget."""
    table = ModelFolder.open(model).recipe
    table.pop("data", None)
    table.get("pairs", {}).pop("parser", None)  # The model has learned what that labels.
    table.setdefault("training", {}).update(_FINE_TUNING)
    table["training"].update(_ADAPTING if table["task"] == "code" else {})
    return table


def apply_changes(table: dict[str, Any], changes: Iterable[str]) -> None:
    """Apply changes such as `network.width=96`. A value that is not TOML is a string."""
    for change in changes:
        key, equals, text = change.partition("=")
        *sections, name = key.strip().split(".")
        section = table
        for part in sections:
            section = section.setdefault(part, {}) if isinstance(section, dict) else section
        if not equals or not isinstance(section, dict):
            raise OptionError(f"cannot set {change!r}; write it like network.width=96")
        try:
            section[name] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            section[name] = text
