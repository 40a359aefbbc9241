"""What this process tells Prometheus. docs/operators/deployment.md lists it."""

from prometheus_client import Counter, Gauge, Histogram

SOCKETS = Gauge("kropki_sockets", "Open sockets")
COMMANDS = Counter("kropki_commands", "Commands at tables, by answer", ["answer"])
COMMIT_SECONDS = Histogram("kropki_commit_seconds", "Time to judge and commit a batch of commands")
HEARTBEAT = Gauge(
    "kropki_heartbeat_timestamp_seconds", "When this process last reached the database"
)
COMPUTER_JOBS = Gauge("kropki_computer_jobs", "Questions that the computer has in hand")
REQUESTS = Gauge("kropki_requests", "Requests that run or wait, by kind of work", ["kind"])
OVERLOADS = Counter("kropki_overloads", "Requests refused by a full queue", ["kind"])
