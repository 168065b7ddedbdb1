# A Windows pool over WinRM. Put the password in WINRM_PASSWORD: an inventory never holds one.
# Every key is described in docs/inventory.md.

defaults:
  connection: winrm                 # HTTPS on port 5986, with the certificate verified
  auth: ntlm                        # or kerberos or credssp, which are extras
  user: 'EXAMPLE\audit'             # single quotes keep the backslash
  password_env: WINRM_PASSWORD      # or password_file
  # ca_file: example-ca.pem         # default: the certificates that this machine trusts

groups:
  no-certificate:
    tls: false                      # HTTP on port 5985; NTLM still encrypts every message

hosts:
  cm.example.org:
  ap.example.org:
  win[01:40].example.org:
  lab[1:8].example.org:
    groups: [no-certificate]
    condor_bin: 'D:\condor\bin'     # default: the registry, then PATH, then C:\condor\bin

expect:
  - {knob: CREDD_HOST, equals: cm.example.org}
