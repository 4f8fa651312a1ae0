// The keyboard. Keys that come while the panel waits for the server are kept, and take effect in order.

const PATIENCE = 10_000; // milliseconds: after a longer wait, a key is no longer meant for whoever comes next

class Keys {
  held = [];
  tabbed = false; // whether the focus was last moved by keyboard

  constructor(panel) {
    this.panel = panel;
  }

  down(event) {
    const { panel } = this;
    const target = event.composedPath()[0];
    const inside = panel.root.contains(target);
    this.tabbed ||= event.key === "Tab";
    // The list from which a question or a section was picked keeps the focus, but the keys are for marking.
    const picked = !this.tabbed && !inside && target.matches?.('[role="combobox"][aria-expanded="false"]');
    if (picked) target.blur();
    const field = !picked && target.matches?.("input:not([type=checkbox], [type=radio]), textarea, select");
    const covered = document.querySelector('[role="dialog"], [data-testid="stPopoverBody"]');
    if (covered || (field && !inside) || target.matches?.("select"))
      return event.key === "Enter" && panel.guard();
    const chord = event.ctrlKey || event.metaKey;
    if (event.isComposing || event.altKey || (chord && event.key !== "Enter") || event.key === "Tab") return;
    if (event.key === "Enter" && this.tabbed && !chord && target.matches?.("button, a, summary")) return;
    const key = { key: event.key, chord, repeat: event.repeat, time: event.timeStamp };
    if (panel.ready && !this.held.length) {
      if (!this.press(key)) return;
    } else if (!event.repeat) this.held.push(key);
    event.preventDefault();
    event.stopPropagation();
  }

  dropStale() {
    const stale = performance.now() - this.held[0]?.time > PATIENCE;
    if (stale) this.held = [];
    return stale;
  }

  replay() {
    while (this.held.length && this.panel.ready) {
      const key = this.held.shift();
      if (!this.press(key)) this.write(key.key);
    }
  }

  get field() {
    return this.panel.root.querySelector("input:focus:not([type=checkbox]), textarea:focus");
  }

  // What the browser would have done with a key in a field.
  write(key) {
    const { field } = this;
    const text = { Enter: "\n", Backspace: "" }[key] ?? key;
    if (!field || [...text].length > 1) return;
    const erases = key === "Backspace" && field.selectionStart === field.selectionEnd;
    field.setRangeText(text, Math.max(field.selectionStart - erases, 0), field.selectionEnd, "end");
    field.dispatchEvent(new Event("input"));
  }

  // Says whether the key was a shortcut.
  press({ key, chord, repeat, time }) {
    const action = this.action(key, chord);
    this.pressed = time; // on a busy computer, long before it is handled
    if (action && (!repeat || key === "ArrowUp" || key === "ArrowDown")) action();
    this.pressed = null;
    return Boolean(action);
  }

  action(key, chord) {
    const { panel, field } = this;
    if (key === "Enter") return (chord || field?.tagName !== "TEXTAREA") && (() => panel.view?.save());
    if (key === "Escape") return () => this.escape();
    return (!field || field === panel.view?.form.mark) && this.shortcut(key);
  }

  start(field, key) {
    field.focus();
    if (key) field.select();
    else field.setSelectionRange(field.value.length, field.value.length);
    if (key) this.write(key);
  }

  escape() {
    const { panel, field } = this;
    if (field) field.blur();
    else if (panel.data.group?.around) panel.ask("return");
    else panel.view?.sentences?.pointAt(null);
  }

  shortcut(key) {
    const { panel, field } = this;
    const { view } = panel;
    const letter = key.length === 1 ? key.toUpperCase() : key;
    const caret = field && field.selectionStart === field.selectionEnd ? field.selectionStart : null;
    if (letter === "U") return () => panel.undo();
    if (key === "ArrowLeft" && !panel.data.group && (!field || caret === 0)) return () => panel.back();
    if (!view) return null;
    if (/^[\d.,-]$/.test(key) && !field) return () => this.start(view.form.mark, key);
    if (letter === "M") return () => this.start(view.form.comment);
    if (panel.data.group) return null;
    if (letter === "G") return () => panel.gather();
    if (key === "ArrowRight" && (!field || caret === field.value.length)) return () => panel.skip();
    if (key === "ArrowUp" || key === "ArrowDown")
      return !view.sentences.text.matches(":focus") && (() => view.moveCursor(key === "ArrowUp" ? -1 : 1));
    const level = letter.length === 1 ? LEVEL_KEYS.indexOf(letter) : -1;
    if (level < 0) return null;
    return () => {
      field?.blur();
      view.setLevel(view.cursor, level);
      view.moveCursor(0);
    };
  }
}
