"""What each version of the AWS provider reads from the text, and what it counts as equal."""
