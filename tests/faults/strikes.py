"""The faults that hit a whole process or server. Each returns whether it really fired."""

import signal
import time
from contextlib import ExitStack
from functools import partial

from tests.faults import moments
from tests.faults.desk import frozen
from tests.support.waiting import eventually

FROZEN_SECONDS = 7
"""Past the lease, with time for another worker to take over."""
AIMS_FOR = 12


def for_trial(trial):
    strikes = {
        "web process killed": kill_web,
        "model: absent": partial(keep_away, trial.model.absent),
        "shop: absent": partial(keep_away, trial.shop.absent),
        "mail server: absent": partial(keep_away, trial.mail_server.absent),
        "mailbox: absent": partial(keep_away, trial.mailbox.dovecot.service.stopped),
    }
    for moment in (moments.MODEL, moments.SHOP, moments.MAIL):
        strikes[f"worker killed {moment}"] = partial(kill_worker, moment)
        strikes[f"worker frozen {moment}"] = partial(freeze_worker, moment)
    if trial.stack.has_own_worker:
        strikes |= {
            "Redis flushed": flush_redis,
            "Redis restarted": restart_redis,
            "PostgreSQL restarted": partial(restart_postgresql, signal.SIGINT),
            "PostgreSQL crashed": partial(restart_postgresql, signal.SIGQUIT),
        }
    return strikes


def kill_worker(moment, trial):
    with trial.moments.caught(moment, AIMS_FOR) as port:
        if worker := trial.desk.caller(port):
            worker.kill()
    return bool(worker)


def freeze_worker(moment, trial):
    """It holds a lease, as it is in mid-call. When it wakes, its answer is waiting."""
    with ExitStack() as ice:
        with trial.moments.caught(moment, AIMS_FOR) as port:
            if not (worker := trial.desk.caller(port)):
                return False
            ice.enter_context(frozen(worker))
        time.sleep(FROZEN_SECONDS)
    return True


def kill_web(trial):
    port, web = trial.chance.choice(list(zip(trial.desk.ports, trial.desk.webs, strict=True)))
    posting = trial.clients["sam"].posting

    def is_killed_in_mid_call():
        if not posting[port]:
            return False
        time.sleep(trial.chance.uniform(0, 0.03))
        with frozen(web):
            time.sleep(0.1)  # For an answer that had already left.
            if is_in_mid_call := posting[port]:
                web.kill()
        return is_in_mid_call

    return _happens(is_killed_in_mid_call)


def keep_away(absent, trial):
    """It stays away until the desk has been refused a connection, and a second more."""
    before = trial.journal()
    with absent() as port:
        was_missed = _happens(lambda: (trial.journal() - before)[f"refused {port}"])
        time.sleep(1)
    return was_missed


def flush_redis(trial):
    with frozen(*trial.desk.workers), trial.stack.redis() as redis:
        has_messages = _happens(partial(_is_work_queued, redis), within=3)
        redis.flushall()
    return has_messages


def restart_redis(trial):
    with trial.moments.caught(moments.MODEL, AIMS_FOR) as port:
        pass
    with trial.stack.broker.stopped(signal.SIGKILL):
        time.sleep(2)
    return bool(port)


def restart_postgresql(number, trial):
    """A worker comes back from its call to find no database."""
    moment = trial.chance.choice([moments.SHOP, moments.MAIL, moments.MODEL])
    with ExitStack() as outage:
        with trial.moments.caught(moment, AIMS_FOR) as port:
            outage.enter_context(trial.stack.database.stopped(number))
        time.sleep(trial.chance.choice([1, 2, 5]))
    return bool(port)


def _is_work_queued(redis):
    return any(redis.llen(key) for key in redis.scan_iter("*:runs", _type="list"))


def _happens(look, within=AIMS_FOR):
    try:
        return bool(eventually(look, within, every=0.02))
    except TimeoutError:
        return False
