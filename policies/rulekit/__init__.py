"""What several rules share, so that `rules/` holds the catalogue and nothing else."""
