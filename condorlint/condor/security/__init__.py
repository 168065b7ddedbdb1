"""How two HTCondor processes agree on a connection, worked out from their configuration.

Answers have three values: True, False, and None where the evidence does not decide (DNS, a map file, Kerberos,
a token that could not be read). A check should report only False.

    client = endpoint(execute_host, "STARTD", CLIENT)
    server = endpoint(credd_host, "CREDD", "DAEMON")
    verdict = handshake(client, server, peer_of(execute_host))
    if verdict.connects is False:
        verdict.failure           # a Failure: NO_METHOD, LEVEL_CONFLICT, DENIED...
        verdict.client_setting    # the Setting that decides on each side
        verdict.server_setting

Hosts with one `security_profile` differ only in their own names, addresses and token subjects, so a check groups
by it and negotiates once a group. An `Endpoint` is one side of one host at one level. It holds:

    .policy        .authentication, .encryption, .integrity, .negotiation: each a .level (Requirement) and .setting;
                   .methods and .ciphers: each the usable .names (tokens are TOKEN) and .setting
    .access        .allow and .deny (Settings), .allowed and .denied (Entry: .user, .host), and
                   .permits(user, peer), where None stands for an unknown user or host
    .credentials   tokens and signing keys, None where they could not be seen

`negotiate(client, server)` is the handshake without the allow lists; its `.attempts` are the common methods that
may work, each with the identity that it yields. `lookup` is the bare look-up order.
"""

from condorlint.condor.security.access import Access
from condorlint.condor.security.endpoints import Endpoint, endpoint
from condorlint.condor.security.entries import Entry, Peer, parse_entry, peer_of
from condorlint.condor.security.handshakes import Failure, Verdict, authorize, handshake, negotiate
from condorlint.condor.security.identities import PASSWORD_IDENTITY, TokenFault
from condorlint.condor.security.policy import CLIENT, LEVELS, Requirement, lookup
from condorlint.condor.security.profiles import credentials_of, security_profile

__all__ = [
    "CLIENT",
    "LEVELS",
    "PASSWORD_IDENTITY",
    "Access",
    "Endpoint",
    "Entry",
    "Failure",
    "Peer",
    "Requirement",
    "TokenFault",
    "Verdict",
    "authorize",
    "credentials_of",
    "endpoint",
    "handshake",
    "lookup",
    "negotiate",
    "parse_entry",
    "peer_of",
    "security_profile",
]
