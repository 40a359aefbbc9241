import multiprocessing
from functools import partial

from runtime import child_process
from tests.support.waiting import TIMEOUT_SECONDS


def test_a_child_answers_jobs_and_ends_cleanly_when_its_pipe_closes():
    context = multiprocessing.get_context("spawn")
    own, theirs = context.Pipe()
    child = context.Process(target=child_process.serve, args=[theirs], daemon=True)
    child.start()
    theirs.close()
    own.send(partial(pow, 2, 10))
    assert own.recv() == 1024
    own.close()
    child.join(TIMEOUT_SECONDS)
    assert child.exitcode == 0
