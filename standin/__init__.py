"""Runs the real Pulumi engine offline, against stand-ins for AWS. For the tests and the demo.

Nothing here imports the product, so that the two cannot share a mistake.
"""
