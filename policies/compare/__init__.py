"""What the provider counts as a change: in the containers, in other inputs, and in whole resources."""
