"""What HTCondor's files, output and rules mean."""
