"""How two HTCondor processes agree on a connection, with None wherever the evidence does not decide."""

from condorlint.condor.security.access import Access
from condorlint.condor.security.credentials import credentials_of
from condorlint.condor.security.endpoints import Endpoint, endpoint
from condorlint.condor.security.entries import Entry, Peer, admits_everyone, parse_entry, peer_of
from condorlint.condor.security.handshakes import Failure, Verdict, authorize, handshake, negotiate
from condorlint.condor.security.identities import PASSWORD_IDENTITY, TokenFault
from condorlint.condor.security.policy import CLIENT, LEVELS, Requirement, lookup
from condorlint.condor.security.profiles import security_profile
