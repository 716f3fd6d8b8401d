"""HTTP and WebSocket connections, with their limits and checks."""
