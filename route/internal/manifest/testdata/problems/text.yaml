Error from server (Forbidden)
