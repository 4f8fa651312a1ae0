// What has been typed into a rubric and is not yet saved. It lasts as long as the browser's tab.

const PAUSE = 1500; // milliseconds without typing, after which a box is saved

const isRunning = () =>
  document.querySelector('[data-test-script-state="running"], [data-test-script-state="rerunRequested"]');

class Drafts {
  // By box: { field, text, seen, run, count, sent, why, conflict }. `sent` is the last text that was sent.
  drafts = {};
  outbox = []; // { box, command }, oldest first
  forms = new Set();

  constructor(assignment) {
    this.name = `rubricspace.rubric.${assignment}`;
    Object.assign(this, JSON.parse(sessionStorage.getItem(this.name) ?? "{}"));
    this.asked = -Infinity;
    setInterval(() => this.tick(), 500);
    addEventListener("beforeunload", (event) => this.leave(event));
    addEventListener("click", (event) => this.holdLink(event), true);
    addEventListener("click", (event) => this.acknowledge(event), true);
  }

  keep() {
    try {
      sessionStorage.setItem(this.name, JSON.stringify({ drafts: this.drafts, outbox: this.outbox }));
      this.kept = true;
    } catch {
      this.kept = false; // too large: it is still held, and sent, for as long as the page stays open
    }
  }

  get form() {
    for (const form of this.forms) if (!form.root.isConnected) this.forms.delete(form);
    return this.forms.values().next().value;
  }

  type(box, field, shown, text) {
    const draft = (this.drafts[box] ??= { field, seen: [shown], sent: shown, run: newId(), count: 0 });
    Object.assign(draft, { text, typed: Date.now() });
    this.keep();
  }

  waits(box) {
    return this.outbox.some((each) => each.box === box);
  }

  save(box, again = false) {
    const draft = this.drafts[box];
    if (!draft || draft.conflict || (draft.text === draft.sent && !again)) return;
    const { field, text, seen } = draft;
    this.outbox.push({ box, command: { id: `${draft.run}.${draft.count++}`, field, text, seen } });
    Object.assign(draft, { sent: text, seen: [...seen, text] });
    this.send();
  }

  // A request may be lost with the connection. Repeating it is harmless.
  send() {
    this.keep();
    if (!this.form) return;
    this.asked = performance.now();
    this.form.setStateValue("request", {
      time: Date.now(),
      commands: this.outbox.map((each) => each.command),
    });
    this.forms.forEach((form) => form.refresh());
  }

  // An outcome is taken by the form that has the box, since only that one also gets the new value.
  settle(form) {
    const { outcomes } = form.data;
    const others = this.form ? [...this.forms].filter((each) => each !== form) : [];
    const answered = this.outbox.filter(
      ({ box, command }) => command.id in outcomes && !others.some((each) => each.boxes.has(box)),
    );
    this.outbox = this.outbox.filter((each) => !answered.includes(each));
    for (const { box, command } of answered) {
      const { why, conflict } = outcomes[command.id];
      const [draft, view] = [this.drafts[box], form.boxes.get(box)];
      if (!draft) continue;
      Object.assign(draft, { why, conflict });
      if (why || this.waits(box)) continue;
      if (view) (Object.assign(draft, { seen: [view.value] }), (view.savedAt = performance.now()));
      else if (draft.text === draft.sent) delete this.drafts[box];
    }
    // "Fewest words" may have been refused only because "Most words" was not yet raised.
    const saved = answered.filter(({ command }) => !outcomes[command.id].why).map(({ box }) => box);
    if (saved.length)
      for (const box of form.boxes.keys())
        if (!saved.includes(box) && this.drafts[box]?.why && !this.waits(box)) this.save(box, true);
    this.keep();
    if (this.link && !this.outbox.length) [this.link, (this.link = null)][0].click();
  }

  drop(box) {
    delete this.drafts[box];
    this.keep();
  }

  // A button's edit shows only when the page is drawn again, so until then the button looks busy.
  acknowledge(event) {
    const button = event.target.closest?.('[class*="st-key-rubric-"] > .stButton button');
    if (!button) return;
    button.setAttribute("aria-busy", "true");
    const timer = setInterval(() => {
      if (button.isConnected && isRunning()) return;
      button.removeAttribute("aria-busy");
      clearInterval(timer);
    }, 400);
  }

  tick() {
    if (!this.form) return;
    for (const form of this.forms) {
      for (const [box, view] of form.boxes) {
        const draft = this.drafts[box];
        if (draft && Date.now() - draft.typed > PAUSE && (!view.focused || view.isWhole(draft.text)))
          this.save(box);
        view.refresh();
      }
    }
    const waited = performance.now() - this.asked;
    if (this.outbox.length && waited > (isRunning() && this.asked > 0 ? 8 : 1) * RESEND) this.send();
  }

  // A reload keeps the drafts and closing the tab does not, so they are sent on the way out.
  leave(event) {
    Object.keys(this.drafts).forEach((box) => this.save(box));
    const lost = this.outbox.length && (!this.kept || performance.now() - this.asked > RESEND);
    if (lost) event.preventDefault();
  }

  // A link to another page is followed once everything is saved, so that the page shows it.
  holdLink(event) {
    const link = this.form && this.outbox.length > 0 && event.target.closest?.("a");
    if (!link) return;
    this.link = link;
    event.preventDefault();
    event.stopPropagation();
  }
}
