"""What a hub is, to the model and to the account of a lead, which does without the model."""

# A person or group that reaches more than this share of everyone is a hub, within these bounds.
HUB_SHARE, HUB_BOUNDS = 0.25, (8, 500)
