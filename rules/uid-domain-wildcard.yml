family: identity
severity: warning
summary: UID_DOMAIN holds a wildcard, a list or quotes
why: >
  The starter compares `UID_DOMAIN` as one literal name. A `*` matches nothing but another `*`, although
  HTCondor's manual says otherwise, and commas, spaces and quotes become part of the name and of every user's.

  Where the hosts share the text and jobs lose their owner by it, `uid-domain-unverifiable` reports that as an error.
fix: Use one plain name, such as your DNS domain.
versions: all
evidence: [src/condor_starter.V6.1/jic_shadow.cpp]
examples:
  - title: a wildcard
    hosts:
      ep: "UID_DOMAIN = *.example.org\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1:14", says: no wildcard}
  - title: a list
    hosts:
      ep: "UID_DOMAIN = example.org, example.net\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1:25", says: list}
  - title: quotes, where misplaced-quotes is ignored
    ignore: [misplaced-quotes]
    hosts:
      ep: "UID_DOMAIN = \"example.org\"\n"
    fires: {hosts: [ep], knob: UID_DOMAIN, at: "50-site.conf:1:14", says: quotes}
  - title: one name
    hosts:
      ep: "UID_DOMAIN = lab-2.example.org  \n"
  - title: quotes and a comment have rules of their own
    hosts:
      ep1: "UID_DOMAIN = \"example.org\"\n"
      ep2: "UID_DOMAIN = example.org # ours\n"
    also: [misplaced-quotes, trailing-comment]
  - title: on every host it is one error of another rule
    hosts:
      cm: "UID_DOMAIN = *.example.org\n"
      ap: "UID_DOMAIN = *.example.org\n"
      ep: "UID_DOMAIN = *.example.org\n"
    also: [uid-domain-unverifiable]
  - title: on every host, and the execute host trusts it
    hosts:
      ap: "UID_DOMAIN = *\n"
      ep: "UID_DOMAIN = *\nTRUST_UID_DOMAIN = True\n"
    fires: {hosts: [ap, ep], knob: UID_DOMAIN, at: "50-site.conf:1:14"}
