"""Load an inventory: condorlint's own YAML, or any of Ansible's."""

from condorlint.inventory.loading import load_inventory
