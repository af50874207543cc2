"""Find which of a record's columns hold the text, the time, the id, the author and the link."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from facetwatch.config.inputs import InputSettings

# Best first. Case, spaces and punctuation are ignored, and so is a note in brackets: "Date (UTC)".
_USUAL_NAMES = {
    "text": "fulltext text tweettext posttext reviewtext messagetext commenttext rawcontent content body reviewbody"
    " message tweet review comment comments post feedback selftext verbatim hitsentence snippet caption description"
    " abstract",
    "title": "reviewtitle reviewheadline ticketsubject subject title",
    "time": "createdat createdutc created timestamp datetime createdtime createdtimestamp createddate datecreated"
    " creationdate createdon postedat publishedat submittedat tweetcreated tweetcreatedat reviewsubmitdateandtime"
    " reviewdate postdate dateposted publisheddate publishdate published posted date time at ts unixreviewtime"
    " datetimeopened openedat requestedat requested",
    "id": "idstr tweetid postid statusid reviewid commentid messageid mentionid id ticketid uuid guid",
    "author": "author screenname userscreenname authorusername username handle authorhandle authorid userid user"
    " reviewerid authorname reviewer reviewername customerid customer requester reporter sender from useremail email",
    "link": "permalink posturl tweeturl statusurl reviewurl reviewlink url link",
}
NO_COLUMN = "none"  # Named for a part, it sets aside a column whose usual name misleads.
_RANKS = {name: (role, rank) for role, names in _USUAL_NAMES.items() for rank, name in enumerate(names.split())}
_NOISE = re.compile(r"\([^()]*\)|[\W_]")


@dataclass(frozen=True, slots=True, eq=False)
class Columns:
    """The name that a record uses for each part of a post."""

    text: str | None = None
    title: str | None = None
    time: str | None = None
    id: str | None = None
    author: str | None = None
    link: str | None = None
    clock: str | None = None  # The time of day, where it has a column apart from the date.
    fields: tuple[tuple[str, str], ...] = ()  # The user's name for a field, then the record's.

    @property
    def names(self) -> set[str | None]:
        parts = self.text, self.title, self.time, self.id, self.author, self.link, self.clock
        return {*parts, *dict(self.fields).values()}

    @property
    def found(self) -> int:
        return sum(name is not None for name in (self.text, self.time, self.id, self.author, self.link))


def named_columns(settings: InputSettings) -> dict[str, str]:
    """The columns that the user has named, by role."""
    return {role: name for role in _USUAL_NAMES if (name := getattr(settings, f"{role}_column"))}


def find_columns(names: Iterable[str], settings: InputSettings) -> Columns:
    names = list(names)
    spelled = {_plain(name): name for name in reversed(names)}

    def find(wanted: str) -> str | None:
        return wanted if wanted in names else spelled.get(_plain(wanted) or wanted)

    named = {role: find(name) for role, name in named_columns(settings).items()}
    usual = sorted(((*_RANKS[key], name) for key, name in spelled.items() if key in _RANKS), reverse=True)
    roles = {role: name for role, _, name in usual if name not in named.values()} | named
    fields = tuple((field, name) for field in settings.fields if (name := find(field)))
    if "title" not in named and ("text" in named or roles.get("title") in dict(fields).values()):
        roles["title"] = None  # The user has said what the text is, or that the title is something else.
    dated_apart = "date" in spelled and roles.get("time") == spelled["date"]
    return Columns(**roles, clock=spelled.get("time") if dated_apart else None, fields=fields)


def no_text_column(names: Iterable[str], settings: InputSettings) -> str:
    listed = ", ".join(name[:40] for name in list(names)[:20] if name) or "none"
    wanted = f'called "{settings.text_column}"' if settings.text_column else "with a usual name for the text"
    return f"no column {wanted} (found: {listed}); name the right one with --text-column"


def _plain(name: str) -> str:
    return _simplify(name[:200])


@lru_cache(maxsize=4096)
def _simplify(name: str) -> str:
    return _NOISE.sub("", name).casefold()
