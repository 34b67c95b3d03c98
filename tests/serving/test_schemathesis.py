"""Requests generated from the OpenAPI description never get a 5xx, and the answers fit the description."""

import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from transit.cli.settings import Settings
from transit_api.app import create_app

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Random text names no stop, so most requests would otherwise end before the search.
REAL = {"from": "54.7293,1.9953", "to": "University", "via": "Central Station", "stop": "Airport"}

schema = schemathesis.openapi.from_dict(create_app(Settings()).openapi()).include(path_regex="^/v1/")


@schema.parametrize()
@settings(
    max_examples=10,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_no_request_gets_a_server_error(case, demo):
    def check(query):
        response = demo.get(case.path, params=query)
        case.validate_response(response, checks=CHECKS)

    query = case.query or {}
    check(query)
    if REAL.keys() & query.keys():
        random_text = ("weights", "cursor", "exclude_routes", "exclude_agencies", "routes")
        check({name: REAL.get(name, value) for name, value in query.items() if name not in random_text})
