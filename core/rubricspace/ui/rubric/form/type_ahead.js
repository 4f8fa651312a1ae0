// What is typed between the click that adds a card and the card's arrival. An unseen box holds it.

const ADDER = '[class*="st-key-rubric-"][class*="-add-"] > .stButton button';
const GRACE = 2000; // milliseconds from the end of the page's run, after which no card will come

class TypeAhead {
  input = element("input", { "aria-label": "Name", style: "position: fixed; top: 0; opacity: 0; width: 1px" });
  criterion = null; // of the card, once its name's box has come

  constructor() {
    addEventListener("click", ({ target }) => target.closest?.(ADDER) && this.begin(), true);
    this.input.onkeydown = (event) => {
      if (event.key !== "Tab" || event.shiftKey) return;
      event.preventDefault();
      this.input.value += "\t";
    };
  }

  // What is typed for each of the card's boxes in turn.
  get texts() {
    return this.input.value.split("\t");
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

  end() {
    clearInterval(this.timer);
    this.criterion = null;
    this.input.value = "";
    this.input.remove();
  }
}
