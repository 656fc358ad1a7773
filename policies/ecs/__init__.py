"""What a task definition is, according to ECS."""
