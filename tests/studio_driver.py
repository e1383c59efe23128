"""The studio as a person works it, in a browser."""

import re

WORD_BOX = """(element, [word, last]) => {
  const text = [...element.querySelectorAll("*"), element].flatMap((each) => [...each.childNodes])
    [last ? "findLast" : "find"]((node) => node.data?.includes(word));
  const start = last ? text.data.lastIndexOf(word) : text.data.indexOf(word);
  const range = new Range();
  range.setStart(text, start);
  range.setEnd(text, start + word.length);
  return range.getBoundingClientRect().toJSON();
}"""


class Studio:
    """What a person does in the studio. Each action waits for its answer."""

    def __init__(self, tab):
        self.tab = tab
        self.sample = tab.frame_locator("iframe:not(.loading)")
        self.message = tab.get_by_role("status")

    def settle(self):
        self.tab.wait_for_selector("body[aria-busy=false] #stage[aria-busy=false]")

    def click(self, locator):
        locator.click()
        self.settle()

    def press(self, name):
        self.click(self.tab.get_by_role("button", name=re.compile(f"^{name}( shop.json.*)?$")))

    def enter(self, text):
        self.tab.get_by_label("Name of the field").fill(text)
        self.tab.keyboard.press("Enter")
        self.settle()

    def turn_to(self, source):
        self.click(self.tab.locator("th.source span", has_text=source))

    def drag_over(self, selector, word, last=False):
        box = self.sample.locator(selector).evaluate(WORD_BOX, [word, last])
        frame = self.tab.locator("#stage").bounding_box()
        scale = frame["width"] / self.tab.locator("iframe").evaluate("frame => frame.clientWidth")
        height = frame["y"] + scale * (box["top"] + box["height"] / 2)
        self.drag(frame["x"] + scale * box["left"] + 1, frame["x"] + scale * box["right"] - 1, height)

    def drag(self, start, end, height):
        # Playwright's own drag waits for a timer in each frame, and none fires in a frame that runs no script.
        session = self.tab.context.new_cdp_session(self.tab)
        for kind, x in (("mousePressed", start), ("mouseMoved", start), ("mouseMoved", end), ("mouseReleased", end)):
            mouse = {"x": x, "y": height, "button": "left", "buttons": int(kind != "mouseReleased"), "clickCount": 1}
            session.send("Input.dispatchMouseEvent", {"type": kind, **mouse})
        self.settle()

    def add(self, locator, name, shape=None, kind=None):
        self.click(locator)
        if kind:
            self.tab.locator("#popover .offers label", has_text=re.compile(f"{kind}$")).click()
        if shape:
            self.tab.get_by_label("How many values").select_option(shape)
        self.enter(name)

    def download(self, label):
        self.press("Download data")
        with self.tab.expect_download() as download:
            self.press(label)
        return download.value.path().read_text("utf-8-sig")

    def heading(self, name):
        return self.tab.locator("thead").get_by_text(name, exact=True)

    @property
    def headings(self):
        return self.tab.locator("th.field")

    def cells(self, name):
        return self.tab.locator(f"td[data-at$='\"{name}\"]']")
