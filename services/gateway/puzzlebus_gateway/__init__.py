"""The gateway: HTTP, websockets and the web pages. It solves nothing."""
