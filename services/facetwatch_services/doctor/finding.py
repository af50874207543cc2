"""One line of `doctor`. A fault loses posts or alerts, or stops the services. A warning may be as intended."""

from dataclasses import dataclass
from functools import partial
from typing import Literal


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warning", "fault"]
    subject: str
    message: str  # What was found and, unless all is well, the fix.


ok, warning, fault = partial(Finding, "ok"), partial(Finding, "warning"), partial(Finding, "fault")
