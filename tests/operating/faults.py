"""What the storm does to a site. Each fault is mended again before its function returns."""

import signal
import time

from tests.support import services

# Longer than a player's whole time for a move in the storm.
LONG_SECONDS = 10
STEP_SECONDS = 600


def kill_a_worker(site, random):
    worker = random.choice(site.workers)
    worker.kill()
    worker.start()


def freeze_a_worker(site, random):
    with services.frozen(random.choice(site.workers).process):
        time.sleep(LONG_SECONDS)


def crash_postgresql(site, random):
    site.database.stop(signal.SIGQUIT)
    site.database.start()


def freeze_postgresql(site, random):
    with site.database.frozen():
        time.sleep(LONG_SECONDS)


def kill_redis(site, random):
    site.redis.stop(signal.SIGKILL)
    site.redis.start()


def freeze_redis(site, random):
    with site.redis.frozen():
        time.sleep(3)


def step_the_clock_back(site, random):
    site.clock.step(-STEP_SECONDS)


def step_the_clock_forward(site, random):
    site.clock.step(STEP_SECONDS)


def lock_the_heartbeats(site, random):
    with services.holding_locks(site.database, "SELECT FROM games_worker FOR UPDATE"):
        time.sleep(3)


def lock_games(site, random):
    every_game = "SELECT FROM games_game WHERE deadline IS NOT NULL ORDER BY id FOR UPDATE"
    with services.holding_locks(site.database, random.choice([every_game, "LOCK games_event"])):
        time.sleep(LONG_SECONDS)


def cut_connections(site, random):
    site.cut_connections()


FAULTS = (
    *(kill_a_worker, step_the_clock_back, freeze_postgresql, kill_redis, lock_the_heartbeats),
    *(crash_postgresql, cut_connections, lock_games, step_the_clock_forward, freeze_redis),
    freeze_a_worker,
)
# Those that are over as soon as the machine has mended them.
BRIEF_FAULTS = (
    *(kill_a_worker, step_the_clock_back, kill_redis),
    *(crash_postgresql, cut_connections, step_the_clock_forward),
)
