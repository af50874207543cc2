"""The social networks' own record formats, each recognised by its keys."""

from collections.abc import Callable, Collection, Iterator

from facetwatch.posts.networks import bluesky, mastodon, twitter, x
from facetwatch.posts.networks.post import Json, NetworkPost

Parser = Callable[[Json], Iterator[NetworkPost]]


def parser_for(keys: Collection[str]) -> Parser | None:
    """The parser for a record with these keys, if they are a network's. A notice parses to no posts."""
    for network in (bluesky, mastodon, x, twitter):
        if network.recognises(keys):
            parser: Parser = network.parse
            return parser
    return None
