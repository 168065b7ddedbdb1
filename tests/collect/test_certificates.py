"""What both probes read of a file of certificates."""

import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from condorlint.condor.file_contents import MOST_CERTIFICATES
from tests.rig.local_host import collect_local, collect_one, write_config
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer


def certificate(key, subject, issuer):
    subject, issuer = (x509.Name.from_rfc4514_string(name) for name in (subject, issuer))
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), 1)
    builder = builder.not_valid_before(datetime.datetime(2020, 1, 1)).not_valid_after(
        datetime.datetime(2040, 1, 1)
    )
    return builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def test_both_probes_read_the_first_certificates_and_pass_over_a_key(tmp_path):
    key = ec.generate_private_key(ec.SECP256R1())
    names = [(f"CN=level {number}", f"CN=level {number + 1}") for number in range(MOST_CERTIFICATES + 1)]
    parts = [certificate(key, *pair) for pair in names]
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    parts.insert(1, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    (tmp_path / "chain.pem").write_bytes(b"".join(parts))
    root = write_config(tmp_path, "DAEMON_LIST = MASTER\nAUTH_SSL_CLIENT_CAFILE = $(LOCAL_DIR)/chain.pem\n")
    with WinRmServer() as server:
        over_winrm = collect_one(server.target("here", condor_bin=str(condor_bin()), root_config=str(root)))
    for host in (collect_local(root), over_winrm):
        assert host.files[str(tmp_path / "chain.pem")].certificates == tuple(names[:MOST_CERTIFICATES])
