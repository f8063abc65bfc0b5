"""FollowTheMoney's entities and schemata."""
