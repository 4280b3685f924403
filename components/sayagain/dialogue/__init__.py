"""What the caller did, where the call stands, and what the bot should do about it."""
