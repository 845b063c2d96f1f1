"""Name resolution and type inference, which convert syntax trees to a typed IR."""
