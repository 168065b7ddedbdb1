"""Many hosts behind one light sshd. Each has its own name and config file, and no daemons."""

from tests.rig.tools import condor_bin


def login(sshd, index=0):
    target = sshd.target(index % len(sshd.addresses))
    files = {key: str(getattr(target, key)) for key in ("key_file", "known_hosts", "ssh_config")}
    return {"address": target.address, "port": target.port, "user": target.user, **files}


def host_entries(sshd, folder, count, config_of):
    """Inventory entries by name. `config_of` takes a host's number."""
    entries = {}
    for number in range(count):
        name = f"ep{number:03}.example.org"
        root = folder / f"{name}.conf"
        root.write_text(
            f"NETWORK_HOSTNAME = {name}\nLOCAL_DIR = {folder}\nDAEMON_LIST = MASTER, STARTD\n"
            f"CONDOR_HOST = cm.example.org\nUID_DOMAIN = example.org\n{config_of(number)}"
        )
        entries[name] = login(sshd, number) | {"root_config": str(root), "condor_bin": str(condor_bin())}
    return entries
