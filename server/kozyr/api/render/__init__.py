"""A viewer's copy as protobuf."""
