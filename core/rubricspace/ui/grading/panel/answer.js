// One student: the text on the left, and on the right each criterion's levels and the mark that they make.

const LEVEL_KEYS = "QWERTY";
const HELP = "Keys: type a mark, or press Q, W or E for each idea's level. M to comment, then Ctrl+Enter.";

class AnswerView {
  cursor = 0; // the criterion that a level's key sets
  edited = false; // since this card came into view

  constructor(panel) {
    this.panel = panel;
    this.form = new Form(this);
    this.sentences = new Sentences(this);
    const { text, hint, pointer } = this.sentences;
    const parts = ["head", "held", "attempts", "flags", "extra", "standing", "criteria", "lines", "history"];
    for (const part of parts) this[part] = element(`.${part}`);
    const paper = element(
      ".paper",
      {},
      this.head,
      this.held,
      this.attempts,
      this.flags,
      text,
      hint,
      pointer,
      this.extra,
    );
    this.reading = element(
      ".reading",
      {},
      paper,
      element(".quiet", {}, HELP),
      this.form.reason,
      this.history,
    );
    this.marking = element(".marking", {}, this.standing, this.criteria, this.lines, this.form.node);
  }

  // Show a student. A card that is being worked on changes only if its mark, rubric or scale has.
  show(id, student) {
    const identity = (each) =>
      JSON.stringify([
        each.label,
        each.counted,
        each.newer,
        each.cards.map(({ seen }) => [seen.revision, seen.origin[0], seen.account.scale]),
      ]);
    const [moved, before] = [id !== this.id, this.card?.seen.account.mark];
    const same = !moved && identity(student) === identity(this.student);
    if (same && (this.touched || JSON.stringify(student) === JSON.stringify(this.student)))
      return this.refresh();
    const keeps = !moved && student.counted === this.student.counted && student.newer === this.student.newer;
    const key = keeps && student.cards.some((card) => card.seen.key === this.key) ? this.key : student.open;
    Object.assign(this, { id, student });
    this.open(key, moved);
    if (!moved && before !== this.card.seen.account.mark) this.panel.guard();
  }

  open(key, afresh = true) {
    this.key = key;
    this.card = this.student.cards.find((card) => card.seen.key === key);
    if (afresh) {
      this.edited = false;
      const { account } = this.card.seen;
      this.cursor = Math.max(account.verdicts.indexOf(awaited(account)[0]), 0);
      this.sentences.pointing = null;
      this.form.refuse();
      this.sentences.text.scrollTop = this.criteria.scrollTop = 0;
    }
    const { card, student } = this;
    fill(
      this.head,
      element("b", {}, element("bdi", {}, student.label)),
      element("span.quiet", {}, student.note),
    );
    fill(this.extra, element("", { html: card.html }));
    this.drawAttempts();
    this.sentences.show();
    this.drawFlags();
    this.drawStanding();
    this.drawHistory();
    this.refresh();
    if (afresh && this.cursor)
      requestAnimationFrame(() =>
        this.criteria.scrollTo(0, this.criteria.children[this.cursor]?.offsetTop - this.criteria.offsetTop),
      );
  }

  get touched() {
    return this.key in this.panel.store.drafts;
  }

  get onPaper() {
    return this.id === this.panel.data.on_paper;
  }

  get draft() {
    return currentDraft(this.panel.store.drafts[this.key], this.card.seen.account);
  }

  get typed() {
    return readMark(this.draft.typed, this.card.seen.account.scale, this.panel.data.scale.label);
  }

  get account() {
    const { shares, dropped } = this.draft;
    return revised(this.card.seen.account, shares, dropped, this.typed.mark, this.panel.data.scale.names);
  }

  change(fields) {
    this.edited = true;
    const scale = "typed" in fields && { ends: String(ends(this.card.seen.account.scale)) };
    this.panel.store.change(this.key, this.card.upload, { ...fields, ...scale });
    this.form.refuse();
    this.refresh();
  }

  discard() {
    delete this.panel.store.drafts[this.key];
    this.panel.store.keep();
    this.open(this.key);
  }

  setLevel(index, number) {
    const verdict = this.card.seen.account.verdicts[index];
    const level = verdict && this.panel.data.criteria[verdict.id].levels[number];
    if (!level) return;
    this.cursor = Math.min(index + 1, this.card.seen.account.verdicts.length - 1);
    this.change({ shares: { ...this.draft.shares, [verdict.id]: level.share } });
  }

  moveCursor(by) {
    this.cursor = Math.min(Math.max(this.cursor + by, 0), this.card.seen.account.verdicts.length - 1);
    this.refresh();
    this.criteria.children[this.cursor]?.scrollIntoView({ block: "nearest" });
  }

  save() {
    const { panel, card, draft, typed } = this;
    if (!panel.ready || (!this.edited && panel.unread(this.form))) return;
    const grade = this.account.mark;
    const [lacking] = awaited(this.account);
    if (lacking) {
      this.moveCursor(card.seen.account.verdicts.findIndex(({ id }) => id === lacking.id) - this.cursor);
      return this.form.refuse(`Not saved. Choose a level for “${lacking.name}”.`);
    }
    if (typed.problem || grade === null) {
      this.form.mark.focus();
      this.form.mark.select();
      return this.form.refuse(
        `Not saved. ${typed.problem ?? `There is no mark yet: type one from ${panel.data.scale.label}.`}`,
      );
    }
    const { shares, dropped, sentences, notes, comment, reason } = draft;
    // Only a total that was typed is sent as one while some criteria have no verdict.
    const sent = typed.mark !== null || complete(card.seen.account) ? grade : null;
    const edit = { seen: card.seen, grade: sent, shares, dropped, sentences, notes, comment };
    panel.post(
      panel.data.second ? { type: "GiveSecond", edit } : { type: "Give", edits: [edit], reason },
      [this.key],
      `Saved ${grade} for ${this.student.label}.`,
    );
    this.edited = false;
    if (this.onPaper) panel.returnToPaper();
    else panel.next();
  }

  clear() {
    const { key, revision } = this.card.seen;
    this.panel.post(
      { type: "Clear", revisions: { [key]: revision }, reason: this.draft.reason },
      [key],
      "Cleared the mark.",
    );
    this.panel.ask();
  }

  count(key) {
    this.panel.post(
      { type: "CountAttempts", attempts: { [key]: this.card.seen.attempts } },
      [],
      "Changed the attempt that counts.",
    );
    this.panel.ask();
  }

  refresh() {
    const { card, draft, account } = this;
    const holder = this.panel.data.held[this.id];
    fill(this.held, holder && element(".problem", {}, `This answer is with ${holder} just now.`));
    this.sentences.refresh();
    this.drawCriteria(account);
    this.drawLines(account);
    this.unsaved.hidden = !this.touched;
    const [save, goOn] = this.onPaper
      ? ["Save and return to the paper", "Mark this attempt and return to the paper"]
      : ["Save and next", "Mark this attempt and go on"];
    const label = this.key === this.student.counted ? save : goOn;
    const reason = Boolean(card.status);
    this.form.show({
      data: this.panel.data,
      draft,
      mark: account.mark,
      comment: card.comment,
      reason,
      label,
    });
  }

  drawAttempts() {
    const { cards, counted, newer } = this.student;
    if (cards.length === 1) return fill(this.attempts);
    const number = (key) => cards.findIndex((card) => card.seen.key === key) + 1;
    const tabs = cards.map(({ seen, status }) => {
      const about = [
        status && `marked ${figure(seen.account.mark)}`,
        seen.key === counted && "counts",
      ].filter(Boolean);
      const label = `Attempt ${number(seen.key)}${about.length ? ` (${about.join(", ")})` : ""}`;
      return button(".tab", label, () => this.open(seen.key), { "aria-pressed": seen.key === this.key });
    });
    const other = this.key === counted ? newer && this.student.open : this.key;
    const choices = [
      other &&
        other !== counted &&
        button("", `Count attempt ${number(other)} instead`, () => this.count(other)),
      newer && button("", `Keep attempt ${number(counted)}`, () => this.count(counted)),
    ];
    const notice = `⚑ A later attempt has come in. Attempt ${number(counted)} counts until you mark or choose another.`;
    const offered = choices.some(Boolean) && element(".row", {}, choices);
    fill(
      this.attempts,
      element(".row.wrap", {}, tabs),
      newer ? element(".flag.attempts", {}, notice, offered) : offered,
    );
  }

  // The names of the flags that the student is told of.
  get notes() {
    return this.draft.notes ?? this.card.notes;
  }

  drawFlags() {
    const flags = this.card.flags.map(({ name, reason, told }) => {
      const onchange = ({ target }) => {
        const others = this.notes.filter((note) => note !== name);
        this.change({ notes: target.checked ? [...others, name] : others });
      };
      const box = element("input", { type: "checkbox", checked: this.notes.includes(name), onchange });
      const tell =
        told && element("label.quiet", { title: `The sheet will say: ${told}` }, box, "Tell the student");
      const quiet = name === "unsure" ? ".doubt" : "";
      return element(`.flag.row${quiet}`, {}, element("span.space", {}, `⚑ ${reason}`), tell);
    });
    fill(this.flags, flags);
  }

  tag(verdict, sign = "") {
    const { number, colour } = this.panel.data.criteria[verdict.id];
    const label = number ?? { misconception: "!", hand: "✎" }[verdict.kind] ?? "+";
    return element(
      "span.tag",
      { style: `--colour:${number ? colour : "#8A8F98"}`, title: verdict.name },
      `${sign}${label}`,
    );
  }

  drawStanding() {
    const { status, by, proposal, likely, seen } = this.card;
    const { mark } = seen.account;
    const verb = { confirmed: "Marked", accepted: "Accepted", "": "Proposed" }[status];
    const lacking = awaited(seen.account)
      .map((verdict) => verdict.name)
      .join(", ");
    const note = lacking
      ? `no level yet for ${lacking}`
      : proposal && Number(proposal) !== mark
        ? `the proposal was ${proposal}`
        : likely && `likely ${likely}`;
    this.unsaved = button(".link", "Discard changes", () => this.discard());
    const unmarked = this.panel.data.second ? "Second mark" : lacking ? "Yours to complete" : "No proposal";
    fill(
      this.standing,
      element("b", {}, mark === null ? unmarked : `${verb} ${figure(mark)}${by}`),
      element(
        "span.quiet.space",
        { title: likely ? "Nine of your marks in ten should fall in this range." : "" },
        note,
      ),
      this.unsaved,
    );
  }

  drawCriteria(account) {
    const focused = [...this.criteria.querySelectorAll("button")].findIndex((each) => each.matches(":focus"));
    const rows = account.verdicts.map((verdict, index) => {
      const { statement, levels } = this.panel.data.criteria[verdict.id];
      const at =
        verdict.share === null
          ? -1
          : Math.max(
              levels.findLastIndex((level) => verdict.share >= level.least),
              0,
            );
      const choices = levels.map(({ name, share, description }, number) =>
        button(".level", name, () => this.setLevel(index, number), {
          "aria-pressed": number === at,
          title: [
            plural(Number(figure(share * verdict.worth)), "point"),
            description,
            LEVEL_KEYS[number] && `Key: ${LEVEL_KEYS[number]}`,
          ]
            .filter(Boolean)
            .join("\n"),
        }),
      );
      const points =
        verdict.kind === "misconception"
          ? figure(pointsOf(verdict)).replace("-", "−")
          : `${verdict.share === null ? "–" : figure(pointsOf(verdict))} of ${figure(verdict.worth)}`;
      const group = {
        role: "group",
        "aria-label": verdict.name,
        title: verdict.own
          ? "Set by you"
          : verdict.kind === "hand"
            ? "Only you mark this"
            : "Proposed by the program",
      };
      return element(
        `.criterion${index === this.cursor ? ".current" : ""}${verdict.own ? ".own" : ""}`,
        {},
        element(
          ".row.wrap",
          {},
          this.tag(verdict),
          element("bdi.space.name", {}, verdict.name),
          element(".levels", group, choices),
          element("span.points", {}, points),
        ),
        statement &&
          statement !== verdict.name &&
          element(".quiet.statement", { title: statement, dir: "auto" }, statement),
      );
    });
    fill(this.criteria, rows);
    this.criteria.querySelectorAll("button")[focused]?.focus();
  }

  drawLines(account) {
    const strike = ({ name, kind }) => {
      const typed = kind === "own" && { typed: undefined };
      this.change({ dropped: [...this.draft.dropped, name], ...typed });
    };
    const line = (name, points, cross) =>
      element(".row", {}, element("span.space", {}, name), cross, element("span.points", {}, points));
    const rows = account.lines.map((each) => {
      const cross =
        each.kind !== "worked out" &&
        button(".link", "Remove", () => strike(each), { "aria-label": `Remove: ${each.name}` });
      return line(each.name, signed(each.points), cross);
    });
    const known = complete(account) && account.mark !== null;
    const scaled = known && String(ends(account.scale)) !== `0,${figure(full(account))}`;
    const warning = known && this.sheetWarning(account);
    fill(
      this.lines,
      rows,
      scaled && line("Points in all", `${figure(total(account))} of ${figure(full(account))}`),
      warning && element("i", {}, warning),
    );
  }

  // Null unless the student's sheet would leave out some of the program's levels.
  sheetWarning(account) {
    const { flags } = this.card;
    const ticked = flags.filter(({ name }) => this.notes.includes(name));
    const stand = (told) => verdictsStand(account, told, this.panel.data.scale.names);
    const proposed = account.verdicts.some((v) => !v.own && (v.kind !== "misconception" || v.share));
    if (!proposed || stand(ticked)) return null;
    if (!stand(flags)) return "The student's sheet will show only the levels that you set.";
    const untold = flags
      .filter((flag) => !ticked.includes(flag) && account.lines.some((line) => tellsOf(flag, line)))
      .map(({ name }) => `“${name.replace("-", " ")}”`);
    const which = flags.length > 1 ? ` for ${untold.join(" and ")}` : "";
    return `Tick “Tell the student”${which}, or the sheet will show only the levels that you set.`;
  }

  drawHistory() {
    const steps = this.card.history.map(({ when, what, reason, undone }) =>
      element(
        "li",
        {},
        element("span.when", {}, when),
        element(
          "span",
          {},
          element(undone ? "s" : "span", {}, what),
          undone && " (undone)",
          reason && element("q", {}, reason),
        ),
      ),
    );
    fill(this.history, steps.length > 0 && [element("b", {}, "History"), element("ul", {}, steps)]);
  }
}
