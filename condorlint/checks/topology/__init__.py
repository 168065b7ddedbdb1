"""How the hosts of a pool find and reach each other."""
