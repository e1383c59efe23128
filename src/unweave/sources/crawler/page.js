// Runs in each page before its own scripts, and lets browser.py see what the page is waiting for and move through it.
(() => {
  const DIALOGS = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
  const CONSENT = /cookie|consent|gdpr|privacy|datenschutz/i;
  const BUSY = "[aria-busy=true], [role=progressbar]";
  const SPINNER_MARK = /spinner|loading|loader|skeleton/i;
  const BUTTONS = "button, a, input[type=submit], input[type=button], [role=button], [onclick]";
  const NUMBER = "data-unweave-control";
  // A timer that is set again and again with one delay is a clock or a poll, and brings no batch.
  const REPEATS_OF_A_CLOCK = 3;
  // A page with fewer links than this that speaks of cookies is itself the dialog.
  const LINKS_OF_A_PAGE = 10;
  // A step leaves some of the last view in sight, so that no row can slip between two views.
  const STEP_SHARE = 0.8;

  const timers = new Map();
  const repeats = new Map();
  const answered = new WeakSet();
  let controls = [];
  let changes = 0;

  const { setTimeout, clearTimeout } = window;
  window.setTimeout = (action, delay = 0, ...rest) => {
    if (typeof action !== "function") return setTimeout(action, delay, ...rest);
    const id = setTimeout(() => (timers.delete(id), action(...rest)), delay);
    repeats.set(delay, (repeats.get(delay) ?? 0) + 1);
    timers.set(id, { delay: Number(delay) || 0, isClock: repeats.get(delay) > REPEATS_OF_A_CLOCK });
    return id;
  };
  window.clearTimeout = (id) => {
    // One that is put off, as a debounced handler's is, has not repeated.
    const delay = timers.get(id)?.delay;
    if (repeats.get(delay)) repeats.set(delay, repeats.get(delay) - 1);
    timers.delete(id);
    clearTimeout(id);
  };
  new MutationObserver(() => changes++).observe(document, { childList: true, characterData: true, subtree: true });

  const frame = () => new Promise((done) => (requestAnimationFrame(done), setTimeout(done, 250)));
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const marks = (element) => `${element.id} ${element.getAttribute("class") ?? ""}`;

  function isInView(element) {
    const box = element.getBoundingClientRect();
    return isShown(element) && box.height > 0 && box.bottom > 0 && box.top < innerHeight;
  }

  function isBusy() {
    const isSpinner = (element) => element.matches(BUSY) || SPINNER_MARK.test(marks(element));
    return [...document.querySelectorAll("body :not(img)")].some((element) => isSpinner(element) && isInView(element));
  }

  function scrollers() {
    const scrolls = (element) =>
      element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
    const inner = [...document.querySelectorAll("body, body :is(div, main, section, ul, ol, tbody)")].filter(scrolls);
    return [...new Set([...inner, document.scrollingElement ?? document.documentElement])];
  }

  function dialogAround(button) {
    for (let outer = button.parentElement; outer && outer !== document.body; outer = outer.parentElement) {
      const floats = getComputedStyle(outer).position === "fixed";
      if (outer.matches(DIALOGS) || CONSENT.test(marks(outer)) || (floats && CONSENT.test(outer.innerText))) return outer;
    }
    const isOnlyAQuestion = document.links.length < LINKS_OF_A_PAGE && /cookie|consent/i.test(document.body.innerText);
    return isOnlyAQuestion ? document.body : null;
  }

  function shadowRoots(root) {
    const hosts = [...root.querySelectorAll("*")].filter((element) => element.shadowRoot);
    return hosts.flatMap((host) => [host.shadowRoot, ...shadowRoots(host.shadowRoot)]);
  }

  function html() {
    const root = document.documentElement;
    const start = root.cloneNode(false).outerHTML.replace("</html>", "");
    return `${document.doctype ? "<!DOCTYPE html>" : ""}${start}${root.getHTML({ shadowRoots: shadowRoots(root) })}</html>`;
  }

  window.__unweave = {
    html,

    // What the page has done and still means to do. Timers count up to `horizon`, or all of them under a spinner.
    async activity(horizon) {
      await frame();
      await frame();
      const busy = isBusy();
      const awaits = [...timers.values()].some((timer) => !timer.isClock && (busy || timer.delay <= horizon));
      return { changes, busy, awaits: awaits || document.readyState === "loading" };
    },

    // Scroll one step down, and say whether anything moved. At the end, `again` steps back and returns there.
    async scroll(again) {
      repeats.clear();
      let hasMoved = false;
      for (const element of scrollers()) {
        const step = STEP_SHARE * Math.min(element.clientHeight, innerHeight);
        const before = element.scrollTop;
        if (again) {
          element.scrollBy({ top: -step, behavior: "instant" });
          await frame();
          await frame();
        }
        element.scrollBy({ top: step, behavior: "instant" });
        hasMoved ||= element.scrollTop > before + 1;
      }
      // A page that is shorter than the window cannot move, and may still wait for this.
      if (!hasMoved) document.dispatchEvent(new Event("scroll", { bubbles: true }));
      return hasMoved;
    },

    // The page with a number on each element, or "hidden" on one that cannot be seen.
    numbered() {
      controls = [...document.body.querySelectorAll("*")];
      controls.forEach((element, number) => element.setAttribute(NUMBER, isShown(element) ? number : "hidden"));
      const text = document.documentElement.outerHTML;
      controls.forEach((element) => element.removeAttribute(NUMBER));
      return text;
    },

    // The buttons of open dialogs that were not pressed before, and that send nothing which was typed.
    dialogButtons() {
      const isPlain = (button) => !button.form?.querySelector("input:is([type=text], [type=email], [type=password])");
      const found = [...document.querySelectorAll(BUTTONS)]
        .filter((button) => !answered.has(button) && isShown(button) && isPlain(button))
        .map((button) => [button, dialogAround(button)])
        .filter(([, dialog]) => dialog);
      controls = found.map(([button]) => button);
      return found.map(([button, dialog]) => ({
        caption: `${button.innerText || button.value || ""} ${button.ariaLabel ?? ""}`,
        asksConsent: CONSENT.test(`${marks(dialog)} ${dialog.innerText}`),
      }));
    },

    press(number, startsAnew) {
      repeats.clear();
      answered.add(controls[number]);
      controls[number].click();
      if (startsAnew) scrollers().forEach((element) => element.scrollTo({ top: 0, behavior: "instant" }));
    },
  };
})();
