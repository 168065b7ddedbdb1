"""Running the rules, and making findings of what they yield."""
