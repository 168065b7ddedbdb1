"""Real jobs on the lab pool."""

import contextlib


@contextlib.contextmanager
def submitted(pool, description, user="alice", count=1):
    """Submit from the user's home folder on ap, and yield the cluster's id. Afterwards its jobs are gone."""
    text = f"request_memory = 32\nrequest_disk = 1024\n{description}\nqueue {count}\n"
    cluster = pool.run("ap", "condor_submit -terse -", user=user, input=text).stdout.partition(".")[0]
    try:
        yield cluster
    finally:
        pool.run("ap", f"condor_rm {cluster}; condor_rm -forcex {cluster}", user=user, check=False)
        pool.wait_until(lambda: not attributes(pool, cluster, "ClusterId"), what="the jobs to leave")


def attributes(pool, cluster, *names):
    """The values of all jobs of the cluster, in one list."""
    return pool.run("ap", f"condor_q {cluster} -af {' '.join(names)}").stdout.split()
