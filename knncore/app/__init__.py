"""The page's back end: its session, and the request handlers that the worker calls."""
