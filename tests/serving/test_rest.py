import pytest

from transit.models.writing import as_json
from transit_api.rest import ENDPOINTS

TRIP = "from=Harbour+Gate&to=University&time=2026-10-14T08:00"
PATHS = {
    "/v1/journey",
    "/v1/timetable",
    *(f"/v1/{name}" for name in ["plan", "best", "ways", "reach", "stops", "stop", "departures"]),
    *(f"/v1/{name}" for name in ["routes", "route", "trip", "alerts", "vehicles", "feeds", "realtime"]),
    *("/health", "/ready", "/metrics"),
}


def test_the_answer_is_the_planners(demo, demo_planner):
    response = demo.get(f"/v1/plan?{TRIP}&window=1800")
    expected = demo_planner.plan("Harbour Gate", "University", time="2026-10-14T08:00", window=1800)
    assert response.headers["content-type"] == "application/json"
    assert response.json() == expected.model_dump(mode="json")
    assert response.json()["journeys"][0]["legs"][0]["from"]["name"] == "Harbour Gate"


@pytest.mark.parametrize("path", sorted(PATHS))
def test_the_example_of_each_path_runs_on_the_demo_city(demo, path):
    parameters = demo.get("/openapi.json").json()["paths"][path]["get"].get("parameters", [])
    response = demo.get(path, params={p["name"]: p["example"] for p in parameters if "example" in p})
    assert response.status_code == 200, response.text
    if parameters and path not in ("/v1/alerts", "/v1/vehicles"):  # The demo has no live data.
        listed = {
            "journey",
            "directions",
            "journeys",
            "ways",
            "stops",
            "departures",
            "routes",
        } & response.json().keys()
        assert listed
        assert all(response.json()[name] for name in listed)


@pytest.mark.parametrize(
    "endpoint", [each for group in ENDPOINTS.values() for each in group], ids=lambda each: each.name
)
def test_each_answer_is_written_as_its_model_writes_it(demo_planner, endpoint):
    given = dict(endpoint.example)
    first = [given.pop(name, None) for name in endpoint.positional]
    answer = getattr(demo_planner, endpoint.name)(*first, **given)
    assert as_json(answer).decode() == answer.model_dump_json(warnings="error")


def test_openapi_has_the_limits_and_defaults_of_the_models(demo):
    operation = demo.get("/openapi.json").json()["paths"]["/v1/plan"]["get"]
    schemas = {parameter["name"]: parameter["schema"] for parameter in operation["parameters"]}
    assert [p["name"] for p in operation["parameters"] if p["required"]] == ["from", "to"]
    assert schemas["window"] == {"type": "integer", "minimum": 0, "maximum": 86400}
    assert schemas["max_transfers"]["default"] == 7
    assert "ferry" in schemas["modes"]["items"]["enum"]


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("plan?from=University", 422, "to: this parameter is required"),
        (f"plan?{TRIP}&max_transfer=1", 422, "max_transfer: unknown parameter"),
        (f"plan?{TRIP}&self=1", 422, "self: unknown parameter"),
        (f"plan?{TRIP}&from_=Airport", 422, "from_: unknown parameter"),
        (f"best?{TRIP}&window=60", 422, "window: unknown parameter"),
        ("feeds?name=demo", 422, "name: unknown parameter"),
        (f"plan?{TRIP}&to=Airport", 422, "to: given more than once"),
        (f"plan?{TRIP}&window=86401", 422, "window: Input should be less than or equal to 86400"),
        (f"plan?{TRIP}&window=", 422, "window: Input should be a valid integer"),
        (f"plan?{TRIP}&walk_speed=nan", 422, "walk_speed:"),
        (f"plan?{TRIP}&modes=bus,zeppelin", 422, "modes:"),
        ("plan?from=Airport&to=University&time=noon", 422, "'noon' is not an ISO 8601 time"),
        ("plan?from=demo:nowhere&to=University", 404, "demo:nowhere"),
        ("stop?id=demo:nowhere", 404, "demo:nowhere"),
        ("stop?id=%ff%00", 404, "\ufffd"),
        ("route?id=demo:X9", 404, "demo:X9"),
        ("trip?id=demo:X9", 404, "demo:X9"),
    ],
)
def test_a_refusal_names_its_cause(demo, address, status, cause):
    response = demo.get(f"/v1/{address}")
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_list_may_come_with_commas_or_repeated(demo):
    with_commas = demo.get("/v1/routes?modes=tram,ferry").json()
    assert {route["mode"] for route in with_commas["routes"]} == {"tram", "ferry"}
    assert demo.get("/v1/routes?modes=tram&modes=ferry").json() == with_commas


def test_an_unescaped_plus_in_a_time_is_its_offset(demo):
    assert demo.get(f"/v1/plan?{TRIP}:00+01:00").json() == demo.get(f"/v1/plan?{TRIP}").json()


def test_probes_take_head_too(demo):
    assert demo.head("/health").status_code == demo.head("/ready").status_code == 200


def test_the_api_is_read_only(demo):
    assert demo.post(f"/v1/plan?{TRIP}").status_code == 405
