"""What runs change in a checkout: checkpoints, and the merge that takes a change out or brings one in."""
