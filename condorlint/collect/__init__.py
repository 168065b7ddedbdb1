"""Running the probe on many hosts, and making Hosts of the replies."""
