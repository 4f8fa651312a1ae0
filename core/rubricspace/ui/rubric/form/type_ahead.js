// What is typed between the click that adds a card and the card's arrival. An unseen box holds it.

const ADDER = '[class*="st-key-rubric-"][class*="-add-"] > .stButton button';
const GRACE = 2000; // milliseconds from the end of the page's run, after which no card will come

class TypeAhead {
  input = element("input", { "aria-label": "Name", style: "position: fixed; top: 0; opacity: 0; width: 1px" });

  constructor() {
    addEventListener("click", ({ target }) => target.closest?.(ADDER) && this.begin(), true);
  }

  begin() {
    document.body.append(this.input);
    this.input.focus({ preventScroll: true });
    let busyAt = performance.now();
    clearInterval(this.timer);
    this.timer = setInterval(() => {
      if (isRunning()) busyAt = performance.now();
      else if (performance.now() - busyAt > GRACE) this.end();
    }, 200);
  }

  // Gives the text.
  end() {
    const text = this.input.value;
    clearInterval(this.timer);
    this.input.value = "";
    this.input.remove();
    return text;
  }
}
