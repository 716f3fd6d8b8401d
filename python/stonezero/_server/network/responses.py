"""The headers of every response, and the one body of every error."""

from http import HTTPStatus

import h11
from starlette.responses import JSONResponse

from stonezero._server.common.limits import Refusal

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
EXPLANATIONS = {
    404: "There is nothing at this address.",
    405: "This address does not take that method.",
    500: "The server failed. Its log has the cause.",
}


def by_status(status: int) -> Refusal:
    """For an error that only a library has words for."""
    return Refusal(EXPLANATIONS.get(status) or f"{HTTPStatus(status).phrase}.", status)


def error_response(refusal: Refusal) -> JSONResponse:
    return JSONResponse({"error": str(refusal)}, refusal.status)


def closing_response(refusal: Refusal) -> bytes:
    """Whole, for a connection that has no request for the app to answer."""
    response = error_response(refusal)
    response.headers.update(HEADERS | {"Connection": "close"})
    reason = HTTPStatus(refusal.status).phrase
    head = h11.Response(status_code=refusal.status, reason=reason, headers=response.raw_headers)
    return h11.Connection(h11.SERVER).send(head) + response.body
