"""The dashboard as it is hosted: behind nginx, after a restart, and for many visitors at once."""

import gzip
import itertools
import os
import re
import socket
import threading
import time
import urllib.request
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import psutil
import pytest
from cachetools import TTLCache
from playwright.sync_api import expect

from benchmarks.harness import DIRECT, NGINX, behind_nginx
from ftrl_core import Bound, Regularized, play
from ftrl_core.cli.app import reachable_addresses
from ftrl_core.cost import Cost
from pages._ui import compute, turns
from tests.support import drawn, free_port, redrawing, serve


def test_two_processes_behind_nginx_under_a_prefix(visit):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed.")
    with behind_nginx() as (address, processes):
        script = re.search(r'src="\./(static/js/index[^"]+)"', DIRECT.open(f"{address}/").read().decode())[1]
        request = urllib.request.Request(f"{address}/{script}", headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(DIRECT.open(request).read()) == DIRECT.open(f"{address}/{script}").read()

        page = visit(f"{address}/data")
        with redrawing(page):
            upload = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"ant,bee\n0,1\n0.5,0\n1,0.25\n"}
            page.locator("input[type=file]").set_input_files(upload)
        expect(page.locator(".ftrl-player")).to_contain_text("bee")
        page.get_by_role("link", name="Arena").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="The run as CSV").click()
        assert started.value.path().read_text().startswith("learner,round,")
        page.close()

        # Whichever process a seat belongs to, the other one takes over.
        processes[0].kill()
        for _ in range(8):
            assert DIRECT.open(f"{address}/_stcore/health").read() == b"ok"


def test_an_open_page_survives_a_restart(visit):
    port = free_port()
    with serve(port) as (address, _):
        page = visit(f"{address}/?adversary=switching&learner=tsallis&rounds=300&round=40")
        with redrawing(page):
            page.get_by_label("Seed").fill("5")
            page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("seed=5"))
        link, numbers = page.url, page.locator(".ftrl-readout").inner_text()
        heard = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(frame)))
    with serve(port):
        for _ in range(600):
            if any(b"After the last round" in frame for frame in heard):
                break
            page.wait_for_timeout(100)
        with redrawing(page):
            page.get_by_role("button", name="Guarantee").click()
        assert drawn(page)
        expect(page).to_have_url(re.compile("show="))
        assert set(link.partition("?")[2].split("&")) <= set(page.url.partition("?")[2].split("&"))
        assert page.locator(".ftrl-readout").inner_text() == numbers
        page.close()


def test_visitors_who_ask_together_share_one_computation():
    calls, everyone = [], threading.Barrier(20)

    def slow():
        calls.append(time.sleep(0.1))
        return object()

    def visitor(_):
        everyone.wait()
        return compute.shared("one link", slow, Cost(0, 0))

    with ThreadPoolExecutor(20) as pool:
        assert len(set(pool.map(visitor, range(20)))) == len(calls) == 1


def test_the_cache_forgets_by_bytes():
    half = Cost(0, 0.55 * compute.CACHE_BYTES)
    first = compute.shared("first", object, half)
    assert compute.shared("first", object, half) is first
    compute.shared("second", object, half)
    assert compute.shared("first", object, half) is not first


def test_an_oversized_result_is_kept_until_the_next_needs_its_room():
    huge = Cost(0, 2 * compute.CACHE_BYTES)
    first = weakref.ref(compute.shared("huge", set, huge))
    assert compute.shared("huge", list, huge) is first()
    assert compute.shared("as huge", lambda: [first()], huge) == [None]


def test_a_stale_oversized_result_is_freed_by_any_visit(monkeypatch):
    monkeypatch.setattr(compute, "_oversized", TTLCache(1, ttl=1, timer=itertools.count().__next__))
    compute._oversized["stale"] = (result := set()), 0
    held, result = weakref.ref(result), None
    compute.shared("small", object, Cost(0, 0))
    assert held() is None


@pytest.mark.parametrize("size", [0, 2 * compute.CACHE_BYTES])
def test_a_heavy_job_does_not_wait_for_a_visitor_who_waits_for_its_turn(monkeypatch, size):
    heavy, queued, found = Cost(5, size), threading.Event(), []
    ask = partial(compute.shared, ("nested", size), object, heavy)
    monkeypatch.setattr(turns, "_heavy_job", threading.Lock())
    monkeypatch.setattr(compute, "in_turn", lambda *job: queued.set() or turns.in_turn(*job))
    visitor = threading.Thread(target=lambda: found.append(ask()), daemon=True)

    def job():
        visitor.start()
        queued.wait()
        found.append(ask())

    worker = threading.Thread(target=turns.in_turn, args=(job, heavy), daemon=True)
    worker.start()
    worker.join(20)
    visitor.join(20)
    assert len(found) == 2
    assert turns.in_turn(ask, heavy) in found
    kept = partial(compute.shared, ("kept", size), object, heavy)
    assert turns.in_turn(kept, heavy) is kept()


def visit_a_page(work):
    with turns.page():
        return work()


def test_pages_run_one_at_a_time(monkeypatch):
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 60)
    events = []

    def work():
        events.append("in")
        time.sleep(0.01)
        events.append("out")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(visit_a_page, [work] * 8))
    assert events == ["in", "out"] * 8


@pytest.mark.parametrize(("seconds", "patience"), [(1.5, 60), (0, 0.01)], ids=["heavy", "slow"])
def test_a_long_job_holds_up_neither_other_pages_nor_their_traces(monkeypatch, seconds, patience):
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", patience)
    stuck, free = play("hedge", "halves"), play("hedge", "halves")

    def guarantee(_, game):
        if game is stuck:
            assert pool.submit(visit_a_page, lambda: free.bounds).result(timeout=20)
        return Bound(reason="asked")

    monkeypatch.setattr(Regularized, "guarantee", guarantee)
    with ThreadPoolExecutor(1) as pool:
        bounds = visit_a_page(lambda: turns.in_turn(lambda: stuck.bounds, Cost(seconds, 0)))
    assert bounds["guarantee"].reason == "asked"


def test_students_are_shown_an_address_they_can_reach(monkeypatch):
    def card(address):
        return [SimpleNamespace(family=socket.AF_INET, address=address)]

    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"lo": card("127.0.0.1"), "wifi": card("192.0.2.7")})
    assert reachable_addresses("0.0.0.0") == ["192.0.2.7"]
    assert reachable_addresses("127.0.0.1") == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("others", "pages", "seconds", "rests"),
    [(0, 1, 1.5, False), (1, 0, 1.5, False), (1, 1, 0.1, False), (1, 1, 1.5, True)],
)
def test_only_a_heavy_job_on_a_busy_server_gives_way(monkeypatch, others, pages, seconds, rests):
    naps, ticks = [], itertools.count()
    clock = SimpleNamespace(sleep=naps.append, now=0, monotonic=time.monotonic)

    def thread_time():
        clock.now = next(ticks)
        return clock.now

    clock.thread_time, clock.process_time = thread_time, lambda: clock.now * (1 + others)
    monkeypatch.setattr(turns, "time", clock)

    def job():
        for _ in range(pages):
            with turns.page():
                pass
        play("hedge", "halves", rounds=50_000)

    turns.in_turn(job, Cost(seconds, 0))
    assert bool(naps) == rests
