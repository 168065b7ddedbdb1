---
namespace: condorlint
name: pool
version: 0.1.0
readme: README.md
authors:
  - The condorlint project
description: Stop a bad HTCondor configuration change before it lands
tags: [infrastructure, linux, windows]
repository: ""
