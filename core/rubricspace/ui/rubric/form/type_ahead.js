// What is typed between the click that adds a card and the card's arrival. An unseen box holds it.

const ADDER = '[class*="st-key-rubric-"][class*="-add-"] > .stButton button';
const GRACE = 2000; // milliseconds from the end of the page's run, after which no card will come

class TypeAhead {
  input = element("input", { "aria-label": "Name", style: "position: fixed; top: 0; opacity: 0; width: 1px" });
  criterion = null; // of the card, once its name's box has come
  texts = [""]; // what is typed for each of the card's boxes in turn
  at = 0; // the box that Tab and Shift+Tab have led to

  constructor() {
    addEventListener("click", ({ target }) => target.closest?.(ADDER) && this.begin(), true);
    this.input.onkeydown = (event) => {
      if (event.key !== "Tab") return;
      event.preventDefault();
      this.at = Math.max(this.at + (event.shiftKey ? -1 : 1), 0);
      this.input.value = this.texts[this.at] ??= "";
      if (this.at === 0) this.input.select(); // as the browser does in a name's box
    };
    this.input.oninput = () => (this.texts[this.at] = this.input.value);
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
    Object.assign(this, { criterion: null, texts: [""], at: 0 });
    this.input.value = "";
    this.input.remove();
  }
}
