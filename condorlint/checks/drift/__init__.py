"""Differences between a daemon and its files, a host and its peers or its policy, and now and earlier."""

RUNNING_VS_DISK = "running-vs-disk"
HOST_VS_PEERS = "host-vs-peers"
HOST_VS_POLICY = "host-vs-policy"
NOW_VS_EARLIER = "now-vs-earlier"
