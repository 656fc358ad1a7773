"""Wording that several rules share."""

REPLACES = "so every `pulumi up` replaces this task definition"
API_REFERENCE = "https://docs.aws.amazon.com/AmazonECS/latest/APIReference/"
LIVE_IMAGES = "If CI deploys the image, `liveImages` (Python: `live_images`) keeps it, and your other edits still work"
