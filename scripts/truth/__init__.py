"""`make truth`: holds what `why` says against what the next two deployments really do to the stand-in ECS."""
