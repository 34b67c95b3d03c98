"""A steady load on a server, and two versions of a feed that its answers tell apart."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2

from tests.servers import wait_for
from tests.timetables import timetable, write_feed

JOURNEY = {"from": "Pier", "to": "Zoo", "time": "2026-10-14T07:55", "window": 0}
OLD, NEW = "red 08:10, blue 08:30", "green 08:12, gold 08:35"


def write_old(folder):
    return write_feed(timetable("red Pier 08:00 Mill 08:10 \n blue Mill 08:20 Zoo 08:30"), folder)


def write_new(folder):
    # The stops and trips come in another order, so that rows of one version make no sense in the other.
    return write_feed(timetable("gold Park 08:25 Zoo 08:35 \n green Pier 08:00 Park 08:12"), folder)


def one_line(response):
    if response.status_code != 200:
        return f"{response.status_code} {response.text}"
    legs = [leg for journey in response.json()["journeys"] for leg in journey["legs"]]
    return ", ".join(f"{leg['route']['short_name']} {leg['arrival'][11:16]}" for leg in legs)


class Riders:
    def __init__(self):
        self.answers = []

    def wait_until_all_get(self, expected):
        """Wait for enough fresh answers in a row to have come from every worker."""
        since, enough = len(self.answers), 20
        wait_for(lambda: self.answers[since:][-enough:] == [expected] * enough, repr(expected), 30)


@contextmanager
def riding(url):
    """Ask for the journey again and again, over kept connections and new ones. A lost request raises."""
    riders, done = Riders(), threading.Event()

    def ride(connection):
        with httpx2.Client(base_url=url, headers={"Connection": connection}, trust_env=False) as client:
            while not done.wait(0.04):
                riders.answers.append(one_line(client.get("/v1/plan", params=JOURNEY, timeout=30)))

    with ThreadPoolExecutor() as pool:
        rides = [pool.submit(ride, connection) for connection in ("keep-alive", "close", "close")]
        try:
            yield riders
        finally:
            done.set()
    for finished in rides:
        finished.result()
