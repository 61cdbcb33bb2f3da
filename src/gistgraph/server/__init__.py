"""The HTTP API and its page. `app.py` has the routes, and `work.py` what they ask for."""
