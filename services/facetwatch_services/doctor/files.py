"""The products, their documents and the encoder."""

from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from facetwatch.config import Settings
from facetwatch.documents import Documents, read_document
from facetwatch.errors import FacetwatchError
from facetwatch.keywords import first_model
from facetwatch.keywords.encoder import NETWORK, REPOSITORY, TOKENIZER, load_encoder
from facetwatch.text import term_key
from facetwatch_services.doctor.finding import Finding, fault, ok, warning


def check_products(settings: Settings, config: Path | None) -> Iterator[Finding]:
    settings.require_products()
    for product in settings.products:
        first_model(product, Documents(), settings.learning)  # As a tagger does at its start.
        blocked = set(map(term_key, product.block))
        if both := [term for term in (*product.seeds, *product.pin) if term_key(term) in blocked]:
            yield warning(
                "Config", f"{product.name} blocks its own seed or pin: {', '.join(both)}. Take it off one list."
            )
    yield ok("Config", f"{config or 'The environment'} describes {', '.join(p.name for p in settings.products)}.")


def check_documents(settings: Settings) -> Iterator[Finding]:
    for path in dict.fromkeys(path for product in settings.products for path in (*product.specs, *product.about)):
        try:
            yield ok("Documents", f"{path} has {len(read_document(path).split()):,} words.")
        except FacetwatchError as error:
            yield fault("Documents", f"{error} It is listed in `specs` or `about`.")


def check_encoder(folder: Path | None) -> Iterator[Finding]:
    if folder or all(isinstance(try_to_load_from_cache(REPOSITORY, name), str) for name in (NETWORK, TOKENIZER)):
        load_encoder(folder)
        yield ok("Encoder", f"{REPOSITORY} loads from {folder or 'the cache'}.")
    else:
        yield warning(
            "Encoder",
            f"{REPOSITORY} will be downloaded at first use. If huggingface.co cannot be reached from here, set "
            "learning.encoder_folder.",
        )
