"""The flags that describe a product, for commands that need no config."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from facetwatch.config import Product, Settings, load_settings
from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.flags import validate_flags
from facetwatch_services.cli.options import settings_from


def _option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, rich_help_panel="The product (all but its name repeat)")


@dataclass(frozen=True)
class ProductFlags:
    """Named as in Product. None where the flag was not given."""

    name: Annotated[str | None, _option("--product", "NAME", "Every post is taken to be about it.")] = None
    aliases: Annotated[list[str] | None, _option("--alias", "NAME", "Another name that people call it.")] = None
    seeds: Annotated[list[str] | None, _option("--seed", "TERM", "A feature that you know it has.")] = None
    specs: Annotated[list[Path] | None, _option("--spec", "FILE", "A technical document about it.")] = None
    about: Annotated[list[Path] | None, _option("--about", "FILE", "A general document about it.")] = None
    pin: Annotated[list[str] | None, _option("--pin", "TERM", "Tags every post that holds it.")] = None
    block: Annotated[list[str] | None, _option("--block", "TERM", "Never a keyword.")] = None
    watch: Annotated[list[str] | None, _option("--watch", "TERM", "An incident from very few authors.")] = None

    def product(self) -> Product:
        if self.name is None:
            raise FacetwatchError("Name the product with --product NAME.")
        return validate_flags(Product, {"name": self.name} | self._given())

    def settings(self, config: Path | None) -> Settings:
        """A product given by flags takes the place of the config's. A name alone picks one from a --config file."""
        if self.name is None:
            settings = settings_from(config)
            if self._given() or not settings.products:
                raise FacetwatchError("Name the product with --product NAME, or describe it wholly in a --config file.")
            return settings
        settings = load_settings(config)
        named = [product for product in settings.products if product.name.casefold() == self.name.casefold()]
        product = named[0] if named and len(self._given()) == 1 else self.product()
        return settings.with_products(product)

    def _given(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}
