"""What a reviewer is asked for, and how its answer is read. No I/O."""
