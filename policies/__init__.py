"""Finds what makes Pulumi replace an ECS task definition on every run."""
