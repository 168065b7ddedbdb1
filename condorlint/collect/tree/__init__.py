"""Config trees on the controller, which its own condor_config_val evaluates."""
