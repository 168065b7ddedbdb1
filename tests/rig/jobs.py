"""Real jobs on the lab pool."""

import contextlib

from tests.rig.pool import next_second

# A schedd and the negotiator sometimes wait for each other for 20 s, which is also how long a tool waits.
_SUBMIT = "_CONDOR_SEC_DEFAULT_AUTHENTICATION_TIMEOUT=90 _CONDOR_TIMEOUT_MULTIPLIER=4 condor_submit -terse -"
_LOGS = {"ap": "SchedLog ShadowLog", "cm": "NegotiatorLog", "ep1": "StartLog StarterLog.slot1_1"}


@contextlib.contextmanager
def submitted(pool, description, user="alice", count=1):
    """Submit from the user's home folder on ap, and yield the cluster's id.

    Afterwards its jobs are gone, and with the last job of the queue also every claim.
    """
    text = f"request_memory = 32\nrequest_disk = 1024\n{description}\nqueue {count}\n"
    # A job that fails in the very second of a reconfig counts as failed before it.
    next_second()
    cluster = pool.run("ap", _SUBMIT, user=user, input=text).stdout.partition(".")[0]
    try:
        yield cluster
    finally:
        pool.run("ap", f"condor_rm {cluster}; condor_rm -forcex {cluster}", user=user, check=False)
        wait_for_end(pool, cluster)
        if not attributes(pool, "-allusers", "ClusterId"):
            _wait(pool, lambda: _end_claims(pool), "the claims to end")


def attributes(pool, cluster, *names):
    """The values of all jobs of the cluster, in one list."""
    return pool.run("ap", f"condor_q {cluster} -af {' '.join(names)}").stdout.split()


def wait_for(pool, cluster, condition):
    """Wait until the expression is true of every job of the cluster."""
    _wait(pool, lambda: set(attributes(pool, cluster, f"'{condition}'")) == {"true"}, condition)


def wait_for_end(pool, cluster):
    _wait(pool, lambda: not attributes(pool, cluster, "ClusterId"), f"the end of cluster {cluster}")


def _end_claims(pool):
    """Whether none is left. A starter whose shadow went away as it started would wait out the job's lease."""
    hosts = pool.run("cm", "condor_status -constraint 'DynamicSlot =?= true' -af Machine").stdout.split()
    for host in set(hosts):
        if startd := pool.daemons(host).get("startd"):
            pool.run(host, f"pgrep -P {startd} -x condor_starter | xargs -r kill -KILL", check=False)
    return not hosts


def _wait(pool, predicate, what):
    """A job that does not move has its reason in the daemons' logs."""
    try:
        pool.wait_until(predicate, 60, what)
    except TimeoutError as error:
        queue = pool.run("ap", "condor_q -allusers -af:jh User JobStatus HoldReason", check=False).stdout
        logs = (
            pool.run(
                host,
                f"cd /var/log/condor; echo {name}; grep -v -e 'Active Workers' -e superuser {name} | tail -n 25",
                check=False,
            ).stdout
            for host, names in _LOGS.items()
            for name in names.split()
        )
        raise TimeoutError("\n".join((str(error), queue, *logs))) from None
