"""Signing in to the dashboard, and the check that each of its requests passes.

The sign-in form is shown at the URL that was asked for, and posts to that URL. So the reader ends
up on the page that they wanted, and the editor gets back what was typed into it.
"""

import secrets
from hashlib import sha256

from flask import Blueprint, abort, g, redirect, request, session
from flask.typing import ResponseReturnValue

from explainer.runner.web.access import has_bearer_token, is_cross_site, matches
from explainer.runner.web.context import RunnerContext
from explainer.runner.web.pages import current_page, link, link_to_page, page

SESSION_SECONDS = 30 * 86_400


def add_sign_in(routes: Blueprint, context: RunnerContext) -> None:
    @routes.before_request
    def admit() -> ResponseReturnValue | None:
        is_post = request.method == "POST"
        g.has_old_form_key = False
        if is_post and is_cross_site():
            abort(403)
        if "token" in request.form and is_post:
            if not matches(request.form["token"].strip(), context.token):
                return _ask_for_token(refused=True)
            _begin_session(context)
            if not _has_draft():
                return redirect(link_to_page(request.form.get("back") or current_page()), 303)
        elif has_bearer_token(context.token):
            return None
        elif not _is_session_open(context):
            if session:
                session.clear()
            return _ask_for_token()
        if is_post and not matches(request.form.get("form_key"), session["form_key"]):
            if not _has_draft():
                abort(403)
            g.has_old_form_key = True  # The editor shows what was typed, but does not save it.
        return None

    @routes.post("/sign-in")
    def sign_in() -> ResponseReturnValue:
        return redirect(link(), 303)

    @routes.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        with context.database.write() as ledger:
            ledger.run("DELETE FROM sessions WHERE digest = ?", _hash_session_id())
        session.clear()
        return redirect(link(), 303)


def _begin_session(context: RunnerContext) -> None:
    earlier = _hash_session_id()
    session.update(id=secrets.token_urlsafe(), form_key=secrets.token_urlsafe())
    with context.database.write() as ledger:
        now = ledger.now()
        ledger.run("DELETE FROM sessions WHERE digest = ? OR expires_at < ?", earlier, now)
        ledger.run("INSERT INTO sessions VALUES (?, ?)", _hash_session_id(), now + SESSION_SECONDS)


def _is_session_open(context: RunnerContext) -> bool:
    """Return whether the request's session cookie belongs to an unexpired stored session.

    Signing out deletes the stored session, and so revokes every copy of the cookie.
    """
    query = "SELECT 1 FROM sessions WHERE digest = ? AND expires_at > ?"
    return bool(context.database.value(query, _hash_session_id(), context.database.now()))


def _hash_session_id() -> str:
    return sha256(session.get("id", "").encode()).hexdigest()


def _has_draft() -> bool:
    """True if the request is a submitted job editor form, whose input a sign-in must not lose."""
    return request.endpoint == "dashboard.edit" and "key" in request.form


def _ask_for_token(refused: bool = False) -> ResponseReturnValue:
    kept = {name: text for name, text in request.form.items() if name not in ("token", "form_key")}
    text = page("sign_in.html", kept=kept, has_draft=_has_draft(), refused=refused)
    return text, 401, {"WWW-Authenticate": "Bearer"}
