"""The OpenAPI document, from the endpoints, their results' structs and the registries."""

from importlib.metadata import version
from typing import Any, get_type_hints

import msgspec

import explainer
from explainer.diagnose.warnings.registry import CODES, Advice
from explainer.dialects import DIALECTS
from explainer.errors import Problem
from explainer.web.endpoints import ENDPOINTS, Endpoint
from explainer.web.problems import PROBLEM_JSON

Json = dict[str, Any]

_REF = "#/components/schemas/{name}"


def document() -> Json:
    gives, schemas = result_schemas()
    refusal = {
        "description": "The input was refused; `code` names the cause and `detail` words it.",
        "content": {PROBLEM_JSON: {"schema": {"$ref": _REF.format(name="Problem")}}},
    }
    paths: Json = {}
    for endpoint, result in zip(ENDPOINTS, gives, strict=True):
        answer = {"description": "The answer.", "content": {"application/json": {"schema": result}}}
        refusals = {"413": refusal, "422": refusal} if endpoint.arguments else {}
        paths[endpoint.path] = {
            method.lower(): {
                "operationId": f"{method.lower()}_{endpoint.name}",
                "summary": endpoint.summary,
                "responses": {"200": answer, **refusals},
                **(_body(endpoint, schemas) if method == "POST" else _query(endpoint)),
            }
            for method in endpoint.methods
        }
    info = {
        "title": "Cron Explainer",
        "version": version("cron-explainer"),
        "description": explainer.__doc__,
    }
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


def result_schemas() -> tuple[list[Json], Json]:
    """Return the JSON schema of each endpoint's result, and the schemas they refer to, by name."""
    results = [get_type_hints(endpoint.function)["return"] for endpoint in ENDPOINTS]
    (_, *gives), schemas = msgspec.json.schema_components([Problem, *results], ref_template=_REF)
    schemas[Advice.__name__]["properties"]["code"] = {"type": "string", "enum": list(CODES)}
    return gives, schemas


def argument_schemas(endpoint: Endpoint) -> Json:
    return {
        name: {
            **msgspec.json.schema(argument.type),
            **argument.limits,
            "description": argument.description.format(dialects=", ".join(DIALECTS)),
            "examples": [argument.example],
        }
        for name, argument in endpoint.arguments.items()
    }


def _body(endpoint: Endpoint, schemas: Json) -> Json:
    name = f"{endpoint.name.title()}Arguments"
    schemas[name] = {
        "type": "object",
        "properties": argument_schemas(endpoint),
        "required": endpoint.required,
        "additionalProperties": False,
    }
    body = {
        "schema": {"$ref": _REF.format(name=name)},
        "example": endpoint.example,
    }
    media = ("application/json", "application/x-www-form-urlencoded")
    return {"requestBody": {"required": True, "content": dict.fromkeys(media, body)}}


def _query(endpoint: Endpoint) -> Json:
    parameters = [
        {
            "name": name,
            "in": "query",
            "required": name in endpoint.required,
            "description": schema["description"],
            "schema": schema,
            "example": schema["examples"][0],
        }
        for name, schema in argument_schemas(endpoint).items()
    ]
    return {"parameters": parameters}
