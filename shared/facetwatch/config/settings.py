"""The whole config: a TOML file, overridden by FACETWATCH_SECTION__KEY environment variables."""

import json
import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from facetwatch.config.feeds import FeedSettings
from facetwatch.config.incidents import IncidentSettings
from facetwatch.config.inputs import InputSettings
from facetwatch.config.kafka import KafkaSettings
from facetwatch.config.learning import LearningSettings
from facetwatch.config.mistakes import check_environment, describe_faults, toml_hint
from facetwatch.config.product import Product
from facetwatch.config.redis import RedisSettings
from facetwatch.config.section import CONFIG_FOLDER
from facetwatch.config.service import AlertSettings, MetricsSettings
from facetwatch.config.web import WebSettings
from facetwatch.errors import FacetwatchError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FACETWATCH_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        frozen=True,
        extra="forbid",
        hide_input_in_errors=True,
    )

    products: tuple[Product, ...] = ()
    retention_days: int = Field(7, ge=1)
    input: InputSettings = InputSettings()
    learning: LearningSettings = LearningSettings()
    incidents: IncidentSettings = IncidentSettings()
    kafka: KafkaSettings = KafkaSettings()
    redis: RedisSettings = RedisSettings()
    alerts: AlertSettings = AlertSettings()
    metrics: MetricsSettings = MetricsSettings()
    web: WebSettings = WebSettings()
    collect: FeedSettings = FeedSettings()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if len({product.name.casefold() for product in self.products}) < len(self.products):
            raise ValueError("two products have the same name")
        return self

    def with_products(self, *products: Product) -> Self:
        """These take the place of the file's and the environment's."""
        return self.model_copy(update={"products": products})

    def require_products(self) -> None:
        if not self.products:
            raise FacetwatchError("No product is configured. Write a config with `facetwatch init --product NAME`.")

    def product(self, name: str | None = None) -> Product:
        """The product of that name, or the only one."""
        found = [product for product in self.products if name is None or product.name.casefold() == name.casefold()]
        if len(found) == 1:
            return found[0]
        self.require_products()
        raise FacetwatchError(f"Name one product with --product: {', '.join(p.name for p in self.products)}.")


def load_settings(path: Path | str | None = None) -> Settings:
    """Read the file, if any, and the environment. Paths in the file are relative to its folder."""
    check_environment(Settings)
    if path is None:
        return validate_settings({}, "the environment")
    _, values = read_config(path := Path(path))
    folder = CONFIG_FOLDER.set(path.parent)
    try:
        return validate_settings(values, f"{path} or the environment")
    finally:
        CONFIG_FOLDER.reset(folder)


def read_config(path: Path) -> tuple[str, dict[str, Any]]:
    """The file's text and its values."""
    try:
        content = path.read_bytes()
        text = content.decode(json.detect_encoding(content))  # Windows saves with a BOM, or as UTF-16.
        return text, tomllib.loads(text)
    except OSError as error:
        raise FacetwatchError(f"Cannot read {path}: {error.strerror}. `facetwatch init` writes a config.") from error
    except UnicodeDecodeError as error:
        raise FacetwatchError(f"{path} is not UTF-8, as TOML must be. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise FacetwatchError(f"{path} is not valid TOML: {error}.{toml_hint(text, error)}") from error
    except (RecursionError, ValueError) as error:
        raise FacetwatchError(f"{path} is not valid TOML: a value is nested too deeply or is too long.") from error


def validate_settings(values: dict[str, Any], source: str) -> Settings:
    """Settings from plain values, or an error that names each wrong key."""
    # BaseSettings would take a key such as _env_file for an instruction.
    faults = [f"{key}: unknown key" for key in values if key.startswith("_")]
    try:
        if not faults:
            return Settings(**values)
    except ValidationError as error:
        faults = describe_faults(error, Settings)
    except SettingsError as error:
        raise FacetwatchError(f"Wrong settings in the environment: {error}. Write lists as JSON.") from None
    raise FacetwatchError(f"Wrong settings in {source}:\n  " + "\n  ".join(faults))
