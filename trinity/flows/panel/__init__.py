"""Review panels: freezing a change, and running its reviewers."""
