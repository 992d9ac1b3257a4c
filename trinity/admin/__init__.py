"""Looking after an installation: doctor, providers, usage and prune."""
