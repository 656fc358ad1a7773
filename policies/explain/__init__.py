"""Why a resource changes: the causes, their origins, and rollbacks. It prints nothing."""
