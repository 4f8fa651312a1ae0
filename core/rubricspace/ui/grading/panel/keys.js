// The keyboard. Keys that come while the panel waits for the server are kept, and take effect in order.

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
    const field = target.matches?.("input:not([type=checkbox], [type=radio]), textarea, select");
    const covered = document.querySelector('[role="dialog"], [data-testid="stPopoverBody"]');
    if (covered || (field && !inside) || target.matches?.("select")) return event.key === "Enter" && panel.guard();
    const chord = event.ctrlKey || event.metaKey;
    if (event.isComposing || event.altKey || (chord && event.key !== "Enter") || event.key === "Tab") return;
    if (event.key === "Enter" && this.tabbed && !chord && target.matches?.("button, a, summary")) return;
    const key = { key: event.key, chord, repeat: event.repeat };
    if (panel.ready && !this.held.length) {
      if (!this.press(key)) return;
    } else if (!event.repeat) this.held.push(key);
    event.preventDefault();
    event.stopPropagation();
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
  press({ key, chord, repeat }) {
    const { panel, field } = this;
    const { view } = panel;
    const writing = field && field !== view?.form.mark;
    const action = key === "Enter" ? (chord || field?.tagName !== "TEXTAREA") && (() => view?.save()) : key === "Escape" ? () => this.escape() : !writing && this.shortcut(key);
    if (action && (!repeat || key === "ArrowUp" || key === "ArrowDown")) action();
    return Boolean(action);
  }

  escape() {
    const { panel, field } = this;
    if (field) field.blur();
    else if (panel.data.group?.around) panel.ask("return");
    else panel.view?.pointAt?.(null);
  }

  shortcut(key) {
    const { panel, field } = this;
    const { view } = panel;
    const letter = key.length === 1 ? key.toUpperCase() : key;
    const caret = field && field.selectionStart === field.selectionEnd ? field.selectionStart : null;
    if (letter === "U") return () => panel.undo();
    if (key === "ArrowLeft" && !panel.data.group && (!field || caret === 0)) return () => panel.back();
    if (!view) return null;
    if (/^[\d.,-]$/.test(key) && !field) return () => (view.form.mark.focus(), view.form.mark.select(), this.write(key));
    if (letter === "M") return () => (view.form.comment.focus(), view.form.comment.setSelectionRange(1e9, 1e9));
    if (panel.data.group) return null;
    if (letter === "G") return () => panel.gather();
    if (key === "ArrowRight" && (!field || caret === field.value.length)) return () => panel.skip();
    if (key === "ArrowUp" || key === "ArrowDown") return !view.text.matches(":focus") && (() => view.moveCursor(key === "ArrowUp" ? -1 : 1));
    const level = letter.length === 1 ? LEVEL_KEYS.indexOf(letter) : -1;
    return level >= 0 && (() => (field?.blur(), view.setLevel(view.cursor, level), view.moveCursor(0)));
  }
}
