family: topology
severity: error
summary: A host has no usable address, or no name of its own
why: >
  Daemons abort when NETWORK_INTERFACE, ENABLE_IPV4 and ENABLE_IPV6 leave them no address or contradict each
  other. Peers cannot connect to a host that advertises a loopback address or another host's name.

  Loopback is fine for a pool of one host, and where every host has a loopback address of its own, as they do
  when they share a kernel.
fix: Correct the interface or protocol settings, and restart HTCondor.
versions: all
evidence: [src/condor_utils/my_hostname.cpp]
examples:
  - title: both protocols are off
    hosts: {ep: "ENABLE_IPV4 = False\nENABLE_IPV6 = False\n"}
    fires: {hosts: [ep], knob: ENABLE_IPV4, at: "50-site.conf:1"}
  - title: what is neither a flag nor auto is left to invalid-boolean
    live: true
    hosts: {ep: "ENABLE_IPV6 = automatic\n"}
    also: [invalid-boolean]
  - title: IPv6 is required of an IPv4 address
    hosts: {ep: "NETWORK_INTERFACE = 192.0.2.7\nENABLE_IPV6 = True\n"}
    fires: {hosts: [ep], knob: NETWORK_INTERFACE, at: "50-site.conf:1"}
  - title: an interface that the host does not have
    live: true
    hosts: {ep: "NETWORK_INTERFACE = ib9\n"}
    fires: {hosts: [ep], knob: NETWORK_INTERFACE, at: "50-site.conf:1"}
  - title: an address that the host does not have
    live: true
    hosts: {ep: "NETWORK_INTERFACE = 10.9.9.9\n"}
    fires: {hosts: [ep], knob: NETWORK_INTERFACE, at: "50-site.conf:1", severity: warning}
  - title: loopback on a member of a pool
    hosts: {cm: "", ep: "NETWORK_INTERFACE = 127.0.0.1\n"}
    fires: {hosts: [ep], knob: NETWORK_INTERFACE, at: "50-site.conf:1"}
  - title: two hosts with one name
    hosts: {ep1: "NETWORK_HOSTNAME = node.example.org\n", ep2: "NETWORK_HOSTNAME = node.example.org\n"}
    fires: {hosts: [ep1, ep2], knob: NETWORK_HOSTNAME, at: "50-site.conf:1"}
  - title: no DNS and no domain
    hosts: {ep: "NO_DNS = True\n"}
    fires: {hosts: [ep], knob: NO_DNS, at: "50-site.conf:1"}
  - title: patterns that match
    live: true
    hosts: {cm: "NETWORK_INTERFACE = ib0, ETH*\n", ep: "NETWORK_INTERFACE = 192.0.2.*\n"}
  - title: hosts that share a kernel
    hosts:
      cm: {config: "NETWORK_INTERFACE = 127.0.0.11\n", live: {address: 127.0.0.11}}
      ep: {config: "NETWORK_INTERFACE = 127.0.0.12\n", live: {address: 127.0.0.12}}
  - title: a host is forwarded to the central manager's own port
    hosts: {cm: "", ep: "TCP_FORWARDING_HOST = cm.example.org\n"}
    fires: {hosts: [ep], knob: TCP_FORWARDING_HOST, at: "50-site.conf:1", says: port 9618 of cm.example.org}
  - title: two hosts behind one address and port
    hosts: {ep1: "TCP_FORWARDING_HOST = 192.0.2.7\n", ep2: "TCP_FORWARDING_HOST = 192.0.2.7\n"}
    fires: {hosts: [ep1, ep2], knob: TCP_FORWARDING_HOST, at: "50-site.conf:1", says: at most one}
  - title: a port of its own on the gateway
    hosts: {cm: "", ep: "TCP_FORWARDING_HOST = cm.example.org\nSHARED_PORT_PORT = 9701\n"}
    not_evaluated: true
