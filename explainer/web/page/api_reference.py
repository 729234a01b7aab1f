"""The data for the API reference page: each operation with an example, and each result type."""

import json
import shlex
from urllib.parse import urlencode

from explainer.web.endpoints import ENDPOINTS, Endpoint
from explainer.web.openapi import Json, argument_schemas, result_schemas


def api_reference(root: str) -> dict[str, object]:
    gives, results = result_schemas()
    operations = [
        (method, endpoint, _kind(result), _curl(method, endpoint, root))
        for endpoint, result in zip(ENDPOINTS, gives, strict=True)
        for method in endpoint.methods
    ]
    return {"operations": operations, "results": results, "kind": _kind, "takes": argument_schemas}


def _kind(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if "anyOf" in schema:
        return " | ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "prefixItems" in schema:
        return f"[{', '.join(map(_kind, schema['prefixItems']))}]"
    if "items" in schema:
        return f"{_kind(schema['items'])}[]"
    return str(schema.get("format") or schema.get("type", "any"))


def _curl(method: str, endpoint: Endpoint, root: str) -> str:
    url, example = root + endpoint.path, endpoint.example
    if method == "POST":
        body = shlex.quote(json.dumps(example))
        return f"curl {shlex.quote(url)} -H 'Content-Type: application/json' \\\n  -d {body}"
    query = urlencode(example, safe="*")
    return f"curl {shlex.quote(f'{url}?{query}' if query else url)}"
