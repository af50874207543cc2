"""The earlier message that a mail client quotes in a reply. Its words are someone else's."""

import polars as pl

# Gmail wraps a long "On … wrote:" over two lines.
QUOTED_PATTERN = r"(?m:^)[> ]*On [^\n]{1,200}(?:\n[^\n]{0,100})?\swrote:\s*(?:\n>[^\n]*)+"
# Outlook marks only where the earlier message starts, and does so for a forwarded one too.
_HISTORY_PATTERN = r"\n(?:-+ ?Original Message ?-+|From: [^\n]+\nSent: )(?s:.*)"
_FORWARDED_PATTERN = r"(?i)\b(?:fwd?:|fyi\b|forward(?:ed|ing)\b|see below\b)"


def own_words(texts: pl.Series) -> pl.Series:
    """
    >>> own_words(pl.Series(["Thanks\\nFrom: Shop\\nSent: Monday\\nIs it swollen?"])).item()
    'Thanks'
    """
    if not texts.str.contains_any(["wrote:", "Original Message", "\nSent: "]).any():
        return texts
    texts = texts.str.replace_all(QUOTED_PATTERN, "")
    return texts.zip_with(texts.str.contains(_FORWARDED_PATTERN), texts.str.replace(_HISTORY_PATTERN, ""))
