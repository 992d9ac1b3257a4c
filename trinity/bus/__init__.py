"""The durable record of every task. All SQL lives here."""
