import signal

import pytest

from torchtext_som import UserError
from torchtext_som.support.worker import Worker


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("os:_exit", 3), "stopped early, with status 3"),
        (("sys:exit", "no licence"), "SystemExit.*no licence"),
        (("signal:raise_signal", signal.SIGTERM), "killed by SIGTERM$"),
        (("signal:raise_signal", signal.SIGKILL), "killed by SIGKILL, perhaps for lack of memory"),
        (("math:sqrt", -1), "ValueError"),
    ],
)
def test_a_failure_is_named_and_the_next_call_works(call, cause):
    worker = Worker()
    with pytest.raises(UserError, match=cause):
        worker.call(*call)
    assert worker.call("math:sqrt", 4) == 2
    worker.close()


def test_it_ends_although_its_caller_ignores_sigterm():
    worker, before = Worker(), signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        process = worker.call("os:getpid") and worker._process
    finally:
        signal.signal(signal.SIGTERM, before)
    try:
        process.stdin.close()
        assert process.wait(30) == -signal.SIGTERM
    finally:
        process.kill()
