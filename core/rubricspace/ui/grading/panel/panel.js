// The panel: where the grader is, and its exchange with the server. See exchange.py.

const READING = 700; // milliseconds in which a mark that has just come into view cannot have been read

const LOOK_AGAIN = 3000; // milliseconds between two looks for an answer that another grader has left

// First and second marks share no draft and no place in the queue.
const taskOf = (data) => data.assignment + (data.second ? ".second" : "");

class Panel {
  token = null; // of the request that has not been answered
  then = "";
  blocked = false; // whether nothing may be done until it has been
  returning = false; // to the paper that led here
  guarded = -Infinity;
  leftOut = new Set(); // answers that were unticked in a group

  constructor(data) {
    this.store = new Store(taskOf(data));
    this.keys = new Keys(this);
    this.views = { answer: new AnswerView(this), group: new GroupView(this) };
    this.toolbar = element(".row.toolbar");
    this.said = element("span.quiet.said", { role: "status" });
    this.refusals = element(".refusals", { role: "alert" });
    this.body = element(".body");
    this.root = element(".panel", {}, this.refusals, this.toolbar, this.body);
  }

  receive({ data, parentElement, setStateValue }) {
    const mounted = this.root.parentNode !== parentElement;
    if (mounted) parentElement.append(this.root);
    if (data.hidden && !this.data?.hidden) this.forgetNames();
    Object.assign(this, { data, setStateValue, received: Date.now() });
    this.store.settle(data);
    if (this.token === data.answered || (mounted && !this.store.outbox.length)) {
      if (this.blocked && this.guarding) this.guard();
      this.late = false;
      Object.assign(this, { token: null, then: "", blocked: false, guarding: false });
    }
    if (!this.token) this.at = data.at;
    if (mounted && this.store.outbox.length) this.send();
    this.draw();
    if (this.returning && !this.store.outbox.length) {
      this.returning = false;
      const refused = this.store.refusals.some((refusal) => refusal.student === this.at);
      if (!refused) this.link ??= document.querySelector(".st-key-paper-link a");
    }
    if (this.link && !this.store.outbox.length) {
      this.link.click();
      this.link = null;
    }
  }

  forgetNames() {
    this.message = "";
    for (const refusal of this.store.refusals) refusal.label = "";
  }

  get ready() {
    return !this.blocked && !this.waiting;
  }

  draw() {
    const { data, store, at } = this;
    const student = data.students?.[at];
    this.waiting = data.group
      ? store.outbox.length > 0
      : Boolean(this.token) && (!student || store.waitsFor(at));
    if (this.ready) {
      const { group, answer } = this.views;
      this.view = (data.group ? data.group.rows.length > 0 && group : student && answer) || null;
      if (this.guarding) this.guard();
      if (data.group) this.view?.show(data.group);
      else this.view?.show(at, student);
      this.guarding = false;
      const finished =
        !data.group &&
        element(data.elsewhere ? ".elsewhere" : ".finished", {}, data.elsewhere || data.finished);
      if (!this.view) fill(this.body, finished);
      else if (this.body.firstChild !== this.view.reading)
        fill(this.body, this.view.reading, this.view.marking);
    }
    this.body.inert = !this.ready;
    this.drawToolbar();
    this.keys.replay();
  }

  get progress() {
    const { outbox, refusals } = this.store;
    if (outbox.length) return this.late ? `Waiting to save ${plural(outbox.length, "change")}…` : "Saving…";
    return refusals.length ? "" : (this.message ?? "");
  }

  drawToolbar() {
    const { data, store, view } = this;
    const one = view === this.views.answer && !data.group;
    const state = [
      one && view.student.similar,
      one && view.card.status,
      store.trail.length > 0,
      data.group?.around,
      !data.group,
      data.undo,
      one,
    ];
    this.said.textContent = this.progress;
    if (JSON.stringify([state, store.refusals]) === this.drawn) return;
    this.drawn = JSON.stringify([state, store.refusals]);
    const when = (action) => () => this.ready && action();
    fill(
      this.toolbar,
      !data.group &&
        !data.second &&
        mover(
          "Back",
          when(() => this.back()),
          { key: "←", disabled: !store.trail.length },
        ),
      one &&
        mover(
          "Skip",
          when(() => this.skip()),
          { key: "→" },
        ),
      one &&
        view.student.similar &&
        button(
          "",
          "Mark with similar",
          when(() => this.gather()),
          { key: "G" },
        ),
      data.group?.around &&
        button(
          "",
          "Back to the answer",
          when(() => this.ask("return")),
          { key: "Esc" },
        ),
      one &&
        view.card.status &&
        button(
          "",
          "Clear mark",
          when(() => view.clear()),
        ),
      this.said,
      button(
        "",
        "Undo",
        when(() => this.undo()),
        { key: "U", disabled: !data.undo, title: data.undo ? `Undo ${data.undo.what}` : "" },
      ),
    );
    const refusals = store.refusals.map((refusal) => {
      const dismiss = () => {
        store.refusals = store.refusals.filter((each) => each !== refusal);
        store.keep();
        this.message = "";
        this.draw();
      };
      const reopen = () => {
        dismiss();
        this.open(refusal.student);
      };
      const open = refusal.student && !data.group && button("", "Open it", reopen);
      const text = `Not saved${refusal.label ? ` for ${refusal.label}` : ""}. ${refusal.why}`;
      return element(
        ".row.problem",
        {},
        element("span.space", {}, text),
        open,
        button(".link", "Dismiss", dismiss),
      );
    });
    fill(this.refusals, refusals);
  }

  guard() {
    this.guarded = performance.now();
    this.guarding = true;
  }

  // A second Enter, or a click that was meant for the last student, must not confirm the next one unseen.
  unread(form) {
    const soon = (this.keys.pressed ?? performance.now()) - this.guarded < READING;
    if (soon) form.refuse("Not saved yet. Read it, then save again.");
    return soon;
  }

  post(command, drafts, message) {
    const one = this.view === this.views.answer && command.type !== "Undo";
    const about = one ? { student: this.at, label: this.view.student.label } : {};
    this.store.outbox.push({ command: { ...command, id: newId() }, drafts, ...about });
    this.store.keep();
    this.message = message;
  }

  // Tell the server where the grader is, with every command that it has not answered.
  send() {
    const { store, at, then } = this;
    Object.assign(this, { token: newId(), sent: Date.now() });
    const commands = store.outbox.map((sent) => sent.command);
    this.setStateValue("request", {
      token: this.token,
      commands,
      at,
      back: store.trail.at(-1) ?? null,
      skipped: store.skipped,
      then,
      second: Boolean(this.data.second),
    });
  }

  // The same, where the panel cannot go on without the answer.
  ask(then = "") {
    Object.assign(this, { then, blocked: true });
    this.root.querySelector(":focus")?.blur();
    this.send();
    this.draw();
  }

  // A request may be lost with the connection. Repeating it is harmless.
  tick() {
    const running = document.querySelector(
      '[data-test-script-state="running"], [data-test-script-state="rerunRequested"]',
    );
    const waited = Date.now() - this.sent;
    if (this.data.elsewhere && !this.token && !(waited < LOOK_AGAIN)) return this.lookAgain();
    this.late = Boolean(this.token) && (this.late || waited > RESEND);
    if (!this.late) return;
    if (this.keys.dropStale()) this.message = "Keys pressed during the wait were ignored.";
    this.drawToolbar();
    if (waited > (running ? 8 : 1) * RESEND) this.send();
  }

  lookAgain() {
    this.guard();
    this.send();
  }

  go(student) {
    this.at = student;
    this.root.querySelector(":focus")?.blur();
    this.store.keep();
    this.send();
    this.draw();
  }

  // The grader chose this student, so a save that follows is meant for them.
  open(student) {
    Object.assign(this, { guarded: -Infinity, guarding: false });
    this.go(student);
  }

  leave() {
    const { store, data, at } = this;
    if (store.trail.at(-1) !== at) store.trail.push(at);
    // After a long pause, the students who were given in advance may have gone to another grader.
    const ahead = Date.now() - this.received < data.ahead_for ? data.ahead : [];
    const open = ahead.filter((student) => student !== at && !store.waitsFor(student));
    this.go(open.find((student) => !store.skipped.includes(student)) ?? null);
  }

  next() {
    this.store.skipped = this.store.skipped.filter((student) => student !== this.at);
    this.guard();
    this.leave();
  }

  // It stays until the mark is saved, so that a refusal is seen.
  returnToPaper() {
    this.returning = true;
    this.guard();
    this.ask();
  }

  skip() {
    this.store.skipped = [...this.store.skipped.filter((student) => student !== this.at), this.at];
    this.message = "";
    this.leave();
  }

  back() {
    this.message = "";
    if (this.store.trail.length && !this.data.second) this.open(this.store.trail.pop());
  }

  gather() {
    if (this.view.student.similar) this.ask("gather");
  }

  // It names the change that it takes back: the last one sent from here, or else the last that was shown.
  undo() {
    if (this.store.outbox.length) {
      this.keys.held.unshift({ key: "U", time: performance.now() });
      return this.ask();
    }
    if (!this.data.undo) return;
    this.post({ type: "Undo", undoes: this.data.undo.id }, [], `Undid ${this.data.undo.what}.`);
    this.ask();
  }
}

const panels = {};
let panel = null;
const showing = () => panel?.root.isConnected;

addEventListener("keydown", (event) => showing() && panel.keys.down(event), true);
addEventListener("pointerdown", () => showing() && (panel.keys.tabbed = false), true);
addEventListener("beforeunload", (event) => panel?.store.outbox.length && event.preventDefault());
// A link to another page is followed once everything is saved, so that the page shows it.
addEventListener(
  "click",
  (event) => {
    const link = showing() && panel.store.outbox.length > 0 && event.target.closest?.("a");
    if (!link) return;
    panel.link = link;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
setInterval(() => showing() && panel.tick(), 500);

export default function (component) {
  const next = (panels[taskOf(component.data)] ??= new Panel(component.data));
  if (next !== panel) panel?.root.remove();
  panel = next;
  panel.receive(component);
}
