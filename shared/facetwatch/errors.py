"""Errors that people can meet. Each message names the cause and the fix, and is shown without a traceback."""


class FacetwatchError(Exception):
    """Stop: a person has to change something before this can work."""


class OutageError(FacetwatchError):
    """Retry: a server is unreachable or refuses work for now. Services wait; commands stop and say so."""
