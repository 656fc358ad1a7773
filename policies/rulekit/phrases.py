"""Wording that several rules share."""

REPLACES = "so every `pulumi up` replaces this task definition"
API_REFERENCE = "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/"
