"""Checks the product against real builds of terraform-provider-aws. docs/evidence.md gives the method."""
