"""zc: named instances that continue their conversations, and the state file that lists them."""
