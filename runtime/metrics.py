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
PACKED_GAMES = Counter(
    "kropki_packed_games", "Finished games that this process has packed, or failed to", ["outcome"]
)

TASKS = Counter("kropki_tasks", "Durable tasks, by what became of them", ["queue", "outcome"])
TASKS_WAITING = Gauge("kropki_tasks_waiting", "Durable tasks that wait", ["queue"])
TASKS_IN_FLIGHT = Gauge("kropki_tasks_in_flight", "Durable tasks in hand", ["queue"])
OLDEST_TASK = Gauge("kropki_oldest_task_seconds", "Age of the oldest task that waits", ["queue"])
BACKED_OFF = Gauge("kropki_queue_backed_off", "1 while a queue only probes its service", ["queue"])
