"""Runs Pulumi, and gives back what the readers give. Nothing else in the product starts a process."""
