"""What runbooks share about Fleet."""
