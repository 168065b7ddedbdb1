family: topology
severity: warning
summary: Hosts behind a connection broker cannot reach each other
why: >
  CCB lets a reachable host ask a hidden one to connect back. When the access point and the execute host are both
  hidden, on different private networks, jobs match and never start, unless the access point and the broker can
  relay the connection (25.12.0 and later). A broker that runs no collector is an error.

  An execute host without a broker is reported if its files give it a private address and a `PRIVATE_NETWORK_NAME`
  that no access point has. That is only info, since the network may be routed, unless other hosts on it use a broker.
  The rule is quiet about it where an access point has a private address too.
fix: Make the access point reachable and remove its CCB_ADDRESS, or share a PRIVATE_NETWORK_NAME where that is true.
versions: all
evidence: [src/ccb/ccb_client.cpp, docs/admin-manual/networking.rst]
examples:
  - title: both sides use the broker
    hosts: {cm: "", ap: "CCB_ADDRESS = $(COLLECTOR_HOST)\n", ep: "CCB_ADDRESS = $(COLLECTOR_HOST)\n"}
    fires: {hosts: [ap], knob: CCB_ADDRESS, at: "50-site.conf:1"}
  - title: the broker is no collector
    hosts: {cm: "", ap: "", ep: "CCB_ADDRESS = ap.example.org\n"}
    fires: {hosts: [ep], knob: CCB_ADDRESS, at: "50-site.conf:1", severity: error}
  - title: one private network
    hosts:
      ap: "CCB_ADDRESS = $(COLLECTOR_HOST)\nPRIVATE_NETWORK_NAME = lab\n"
      ep: "CCB_ADDRESS = $(COLLECTOR_HOST)\nPRIVATE_NETWORK_NAME = lab\n"
  - title: the access point and the broker can relay
    hosts:
      cm: {version: 25.12.0}
      ap: {version: 25.12.0, config: "CCB_ADDRESS = $(COLLECTOR_HOST)\n"}
      ep: "CCB_ADDRESS = $(COLLECTOR_HOST)\n"
  - title: a worker in a cloud names no broker
    hosts: {ap: "", ep: &cloud "NETWORK_INTERFACE = 10.0.3.15\nPRIVATE_NETWORK_NAME = cloud\n"}
    fires: {hosts: [ep], knob: CCB_ADDRESS, at: "50-site.conf:2", severity: info}
  - title: its neighbour names one
    hosts:
      ap: ""
      ep1: *cloud
      ep2: "NETWORK_INTERFACE = 10.0.3.16\nPRIVATE_NETWORK_NAME = cloud\nCCB_ADDRESS = $(COLLECTOR_HOST)\n"
    fires: {hosts: [ep1], knob: CCB_ADDRESS, at: "50-site.conf:2", severity: warning}
  - title: the access point is on a private network too
    hosts: {ap: "NETWORK_INTERFACE = 10.0.1.2\n", ep: *cloud}
