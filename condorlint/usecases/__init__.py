"""What the commands do, without arguments or exit codes. The public API is made of these."""
