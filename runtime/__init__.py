"""What a server process runs on: threads, child processes, scheduled jobs, errors and time."""
