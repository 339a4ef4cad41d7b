"""The faults that fail any browser test: an external request, a policy violation or an uncaught error."""

# A service worker would cache the whole site for each page, and would bypass `page.route`.
DEFAULT_CONTEXT_OPTIONS = {"locale": "en-US", "service_workers": "block"}


class PageMonitor:
    def __init__(self, site_url):
        self.allowed_prefixes = [site_url, "blob:", "data:"]
        self._errors = []

    def watch_context(self, context):
        context.on("request", self._check_request)
        context.on("console", self._check_console)
        context.on(
            "weberror", lambda event: self._errors.append(f"Uncaught: {event.error.stack or event.error}")
        )
        return context

    def assert_no_errors(self):
        """Also forgets the errors, so that they fail only one test."""
        errors, self._errors = self._errors, []
        assert not errors, errors

    def _check_request(self, request):
        if not request.url.startswith(tuple(self.allowed_prefixes)):
            self._errors.append(f"Request outside the site: {request.url}")

    def _check_console(self, message):
        # A request that the policy blocks emits no request event.
        if "Content Security Policy" in message.text:
            self._errors.append(message.text)
