family: topology
severity: warning
summary: Hosts behind a connection broker cannot reach each other
why: >
  CCB lets a reachable host ask a hidden one to connect back. When the access point and the execute host are both
  hidden, on different private networks, jobs match and never start, unless the access point and the broker can
  relay the connection (25.12.0 and later). A broker that runs no collector is an error.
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
