"""What the fork server of forked.py loads once, for all runs of the command."""

import gc
import importlib
import pkgutil

from condorlint.cli import commands
from condorlint.files.rule_catalogue import all_rules

for command in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
    importlib.import_module(command.name)
for library in ("jinja2", "jsonschema", "paramiko", "tabulate"):
    importlib.import_module(library)
all_rules()
# Else each fork's collector would touch, and so copy, all of this.
gc.freeze()
