---
# It ships inside condorlint, under the same terms, and is not published to Galaxy.
namespace: condorlint
name: pool
version: 0.1.0
readme: README.md
authors:
  - The condorlint project
description: Stop a bad HTCondor configuration change before it lands
tags: [infrastructure, linux, windows]
repository: ""
