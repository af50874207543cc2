"""Groups of flags that several commands take, each declared once as a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any, TypeVar

from pydantic import ValidationError

from facetwatch.config.section import Section
from facetwatch.errors import FacetwatchError

S = TypeVar("S", bound=Section)

_FLAG_OF = {"name": "product", "aliases": "alias"}  # Any other flag is its setting, in the singular.


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter as flags, and hand them to the command as that dataclass."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}
    flags = {name: inspect.signature(group).parameters for name, group in groups.items()}
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (flags[name].values() if name in groups else [own[name]])
    ]

    @wraps(command)
    def with_flags(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{flag: options.pop(flag) for flag in flags[name]})
        command(**options)

    with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def validate_flags(section: type[S], values: dict[str, Any]) -> S:
    """A section of the config from flags, or an error that names the wrong flag."""
    try:
        return section.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        flag = _FLAG_OF.get(key := str(fault["loc"][0]), key.replace("_", "-").removesuffix("s"))
        raise FacetwatchError(f"Wrong --{flag}: {fault['msg'].removeprefix('Value error, ')}.") from None
