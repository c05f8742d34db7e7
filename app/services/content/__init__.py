"""The course's files: writing, checking, syncing and serving them."""
