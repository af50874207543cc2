"""The routes."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated

import msgspec
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException

from facetwatch.config.web import WebSettings
from facetwatch.errors import FacetwatchError, OutageError
from facetwatch.report.answers import Chart
from facetwatch.report.page import build_page
from facetwatch.report.view import NotFoundError, View
from facetwatch_services.web.guard import admit
from facetwatch_services.web.queries import PostsQuery, ProductQuery, RangeQuery, SubjectQuery
from facetwatch_services.web.views import Views


def create_app(views: Views, settings: WebSettings) -> FastAPI:
    app, page = FastAPI(openapi_url=None, redirect_slashes=False), build_page()
    app.add_middleware(GZipMiddleware, compresslevel=1)
    headers = {
        "Cache-Control": "no-store",
        "Content-Security-Policy": f"{page.policy}; frame-ancestors 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }

    @app.middleware("http")
    async def guard(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
        try:
            admit(request.headers, settings)
            response = await handle(request)
        except (HTTPException, FacetwatchError) as error:
            response = _refusal(request, error)
        response.headers.update(headers)
        return response

    app.add_exception_handler(HTTPException, _refusal)
    app.add_exception_handler(RequestValidationError, _refusal)

    async def answer(query: ProductQuery, question: Callable[[View], object]) -> Response:
        return _json(await views.ask(query.product, question))

    @app.api_route("/", methods=["GET", "HEAD"])
    async def home() -> Response:
        return HTMLResponse(page.html)

    @app.get("/api/status")
    async def status(query: Annotated[ProductQuery, Query()]) -> Response:
        return await answer(query, View.status)

    @app.get("/api/keywords")
    async def keywords(query: Annotated[ProductQuery, Query()]) -> Response:
        return await answer(query, View.keywords)

    @app.get("/api/incidents")
    async def incidents(query: Annotated[ProductQuery, Query()]) -> Response:
        return await answer(query, lambda view: view.findings.incidents())

    @app.get("/api/incidents/{incident_id}")
    async def incident(incident_id: str, query: Annotated[ProductQuery, Query()]) -> Response:
        return await answer(query, lambda view: view.incident(incident_id))

    @app.get("/api/overview")
    async def overview(query: Annotated[RangeQuery, Query()]) -> Response:
        return await answer(query, lambda view: view.overview(query.span(view)))

    @app.get("/api/chart")
    async def chart(query: Annotated[SubjectQuery, Query()]) -> Response:
        def draw(view: View) -> Chart:
            if query.feature:
                return view.feature_chart(query.feature, query.span(view))
            if query.term:
                return view.term_chart(query.term, query.span(view))
            return view.incident_chart(view.incident(query.incident or ""))

        return await answer(query, draw)

    @app.get("/api/facets")
    async def facets(query: Annotated[SubjectQuery, Query()]) -> Response:
        return await answer(
            query, lambda view: view.facets(query.span(view), feature=query.feature, term=query.search_term(view))
        )

    @app.get("/api/posts")
    async def posts(query: Annotated[PostsQuery, Query()]) -> Response:
        wanted = query.model_dump(include={"feature", "also", "complaints", "offset", "limit"})
        return await answer(query, lambda view: view.posts(query.span(view), terms=query.search_terms(view), **wanted))

    return app


def _refusal(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return _json({"error": error.detail}, error.status_code, error.headers)
        case RequestValidationError():
            faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
            return _json({"error": f"Wrong parameters. {'; '.join(faults)}."}, 400)
        case OutageError():  # Its own words may hold Redis's address, and are in the log.
            return _json({"error": "Redis is not answering."}, 503, {"Retry-After": "5"})
        case _:
            return _json({"error": str(error)}, 404 if isinstance(error, NotFoundError) else 400)


def _json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")
