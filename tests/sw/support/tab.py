"""What a test can do with a page, in either browser."""

import json

# Only so that a browser which hangs fails its test.
TIMEOUT_S = 120
CTRL = 2


class Tab:
    """Input goes through the browser, as a user's would. A subclass speaks its protocol."""

    def settle(self):
        """Waits until what is due has been drawn."""
        self.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")

    def each(self, selector, expression):
        """The expression's value for each element, which it calls `e`."""
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map(e => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def point(self, selector, across=0.5):
        """Scrolls an element into sight, and gives a point that is that share across it."""
        return self.point_in(f"document.querySelector({json.dumps(selector)})", across)

    def point_in(self, element, across=0.5):
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        self.settle()
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}

    def click(self, point):
        self.drag(point, point)

    def click_on(self, selector, text):
        """Clicks the first of these elements that has this text."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.click(self.point_in(f"{found}.find(e => e.textContent === {json.dumps(text)})"))

    def go(self, steps):
        """Back for -1, and Forward for 1."""
        self.evaluate(f"new Promise(r => {{ onpopstate = () => r(); history.go({steps}); }})")
        self.settle()

    def until(self, condition):
        self.evaluate(
            f"new Promise(r => {{ const poll = () => {condition} ? r() : setTimeout(poll, 20);"
            "poll(); })"
        )
