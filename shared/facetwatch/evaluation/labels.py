"""Read a file of posts together with someone's yes or no for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.files import read_file
from facetwatch.posts.intake import Intake

USUAL_COLUMNS = (
    *("label", "labels", "feature", "feature_related", "is_feature", "is_feature_related", "about_feature"),
    *("relevant", "is_relevant", "gold", "gold_label", "truth", "ground_truth", "target", "class", "y"),
)
YES = ("yes", "y", "true", "t", "1", "+1", "1.0", "1.00", "1,0", "feature", "feature-related", "related", "relevant")
NO = ("no", "n", "false", "f", "0", "-1", "0.0", "0.00", "0,0", "non-feature", "not feature", "unrelated", "irrelevant")
UNLABELLED = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "skip")
# What Excel writes for TRUE and FALSE in other languages.
_EXCEL_YES, _EXCEL_NO = (
    ("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"),
    ("falsch", "faux", "falso", "onwaar"),
)
_ANSWERS = dict.fromkeys(YES + _EXCEL_YES, True) | dict.fromkeys(NO + _EXCEL_NO, False)


@dataclass(frozen=True)
class Labelled:
    posts: pl.DataFrame  # Without their labels.
    labels: pl.Series  # Null for a post that has none.
    column: str


def read_labelled(path: Path, reading: InputSettings, column: str | None = None, yes: Sequence[str] = ()) -> Labelled:
    """If `yes` is given, those values mean yes and every other means no."""
    names = (column,) if column else USUAL_COLUMNS
    posts = Intake().gather(read_file(path, reading.model_copy(update={"fields": names}), expect_fields=False))
    fields = posts["fields"].fill_null("{}").str.json_decode(pl.Struct(dict.fromkeys(names, pl.String)))
    written = [values for values in map(_plain, fields.struct.unnest()) if values.count()]
    values = _choose(written, path, column)
    if yes:
        labels = values.is_in([value.strip().lower() for value in yes])
    elif unknown := _unknown(values):
        raise FacetwatchError(
            f'The column "{values.name}" holds {_listed(unknown)}, and a label is yes or no. Say which values mean '
            "yes with --yes VALUE, or name another column with --label-column."
        )
    else:
        labels = values.replace_strict(_ANSWERS, return_dtype=pl.Boolean)
    if labels.drop_nulls().n_unique() < 2:
        raise FacetwatchError(
            f'Every label in the column "{values.name}" means {"yes" if labels.any() else "no"} (it holds '
            f"{_listed(values.drop_nulls().unique().to_list())}), and a score needs both. A blank is not a no."
        )
    return Labelled(posts.with_columns(fields=pl.lit(None, pl.String)), labels, values.name)


def _choose(written: list[pl.Series], path: Path, column: str | None) -> pl.Series:
    if not written:
        wanted = f'"{column}"' if column else "with a usual name, such as label or feature"
        raise FacetwatchError(f"{path} has no labels in a column {wanted}. Name the right one with --label-column.")
    usable = [values for values in written if not _unknown(values)] or written
    if len(usable) > 1:
        names = _listed([values.name for values in usable])
        raise FacetwatchError(f"The labels of {path} could be in {names}. Name one with --label-column.")
    return usable[0]


def _plain(values: pl.Series) -> pl.Series:
    return values.str.strip_chars().str.to_lowercase().replace(UNLABELLED, None)


def _unknown(values: pl.Series) -> list[str]:
    return [value for value in values.drop_nulls().unique() if value not in _ANSWERS]


def _listed(values: list[str]) -> str:
    return ", ".join(f'"{value[:40]}"' for value in sorted(values)[:5]) + (" and more" if len(values) > 5 else "")
