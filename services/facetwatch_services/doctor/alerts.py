"""Alertmanager. Its address may hold a password, so no message quotes it."""

from collections.abc import Iterator

import httpx

from facetwatch.config.service import AlertSettings
from facetwatch_services.alertmanager import TIMEOUT_S
from facetwatch_services.doctor.finding import Finding, fault, ok, warning


def check_alertmanager(settings: AlertSettings) -> Iterator[Finding]:
    if settings.alertmanager_url is None:
        yield warning("Alertmanager", "None is set, so incidents page no one. Set alerts.alertmanager_url.")
        return
    try:
        with httpx.Client(base_url=settings.alertmanager_url.get_secret_value(), timeout=TIMEOUT_S) as client:
            version = client.get("api/v2/status").raise_for_status().json()["versionInfo"]["version"]
    except httpx.HTTPStatusError as error:
        cause = f"It answers {error.response.status_code} {error.response.reason_phrase}"
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f"It cannot be reached ({type(error).__name__})"
    except (ValueError, LookupError, TypeError):
        cause = "Something else answers there"
    else:
        yield ok("Alertmanager", f"Version {version} answers.")
        return
    yield fault("Alertmanager", f"{cause}. Start it, or check the address and the login in alerts.alertmanager_url.")
