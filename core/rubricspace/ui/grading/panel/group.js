// Several answers side by side, and one mark for those that are ticked.

class GroupView {
  constructor(panel) {
    this.panel = panel;
    this.form = new Form(this);
    this.reading = element(".reading");
    const note =
      "Answers that already have a mark, are flagged or were proposed another mark start unticked. A comment is added to any that a student has.";
    this.byHand = element(".criteria");
    this.marking = element(".marking.sticky", {}, this.byHand, this.form.node, element(".quiet", {}, note));
  }

  show(group) {
    const content = JSON.stringify(group);
    if (content !== this.content) {
      Object.assign(this, { content, group, name: `group.${group.rows[0].seen.key}` });
      const rows = group.rows.map((row) => {
        const onchange = ({ target }) =>
          this.change({ ticks: { ...this.own.ticks, [row.seen.key]: target.checked } });
        const box = element("input", { type: "checkbox", checked: this.ticked(row), onchange });
        const label = element(
          "label.head",
          {},
          box,
          element("b", {}, element("bdi", {}, row.label)),
          element("span.quiet", {}, row.standing),
        );
        return element(".paper", {}, label, element("", { html: row.html }));
      });
      const more =
        group.hidden > 0 &&
        element(".quiet", {}, `${plural(group.hidden, "more answer")} will follow once these are marked.`);
      fill(this.reading, rows, more);
      this.form.refuse();
    }
    this.refresh();
  }

  get own() {
    return this.panel.store.drafts[this.name] ?? {};
  }

  get handCriteria() {
    return this.group.rows[0].seen.account.verdicts.filter((verdict) => verdict.kind === "hand");
  }

  get scale() {
    return this.group.rows[0].seen.account.scale;
  }

  // What was typed for the answer that the others were gathered around is where the group starts.
  get start() {
    const { seen } = this.group.rows.find((row) => row.seen.key === this.group.around) ?? {};
    if (!seen || this.handCriteria.length)
      return { mark: this.handCriteria.length ? null : this.group.proposal, comment: "" };
    const { shares, dropped, typed, comment } = currentDraft(this.panel.store.drafts[seen.key], seen.account);
    const { mark } = revised(
      seen.account,
      shares,
      dropped,
      readMark(typed, this.scale).mark,
      this.panel.data.scale.names,
    );
    return { mark, comment: seen.revision ? "" : (comment ?? "") };
  }

  get draft() {
    return currentDraft(this.own, this.group.rows[0].seen.account);
  }

  ticked(row) {
    return this.own.ticks?.[row.seen.key] ?? (row.ticked && !this.panel.leftOut.has(row.seen.key));
  }

  get members() {
    const rows = this.group.rows.filter((row) => this.ticked(row));
    return rows.flatMap((row) =>
      row.members.map((member) => ({ ...member, seen: { ...row.seen, key: member.key } })),
    );
  }

  change(fields) {
    this.edited = true;
    const scale = "typed" in fields && { ends: String(ends(this.scale)) };
    this.panel.store.change(this.name, this.group.rows[0].members[0].upload, { ...fields, ...scale });
    this.form.refuse();
    this.refresh();
  }

  refresh() {
    const count = this.members.length;
    const label = this.handCriteria.length
      ? `Mark ${plural(count, "answer")}`
      : `Give this mark to ${plural(count, "answer")}`;
    const rows = this.handCriteria.map(({ id, name }) => {
      const { shares } = this.draft;
      const choices = this.panel.data.criteria[id].levels.map((level) =>
        button(".level", level.name, () => this.change({ shares: { ...shares, [id]: level.share } }), {
          "aria-pressed": shares[id] === level.share,
          title: level.description,
        }),
      );
      return element(
        ".criterion.own",
        {},
        element(
          ".row.wrap",
          {},
          element("bdi.space.name", {}, name),
          element(".levels", { role: "group", "aria-label": name }, choices),
        ),
      );
    });
    fill(
      this.byHand,
      rows,
      rows.length > 0 &&
        element(
          ".criterion.quiet",
          {},
          "Unless you type a mark, each answer gets these levels and its own ideas' points.",
        ),
    );
    this.form.show({ data: this.panel.data, draft: this.draft, ...this.start, label, disabled: !count });
  }

  save() {
    const { panel, members, draft, group } = this;
    if (!panel.ready || !members.length || (!this.edited && panel.unread(this.form))) return;
    const typed = readMark(draft.typed, this.scale, panel.data.scale.label);
    const grade = typed.mark ?? this.start.mark;
    const lacking = this.handCriteria.find(({ id }) => !(id in draft.shares));
    if (lacking) return this.form.refuse(`Not saved. Choose a level for “${lacking.name}”.`);
    if (typed.problem || (grade === null && !this.handCriteria.length))
      return this.form.refuse(`Not saved. ${typed.problem ?? "There is no mark yet."}`);
    const more = draft.comment ?? this.start.comment;
    const edits = members.map(({ seen, comment }) => {
      const {
        shares,
        dropped,
        sentences,
        notes,
        comment: written,
      } = currentDraft(panel.store.drafts[seen.key], seen.account);
      const replaced = seen.key === group.around && !seen.revision;
      return {
        seen,
        grade,
        shares: { ...shares, ...draft.shares },
        dropped,
        sentences,
        notes,
        comment: withComment(replaced ? "" : (written ?? comment), more),
      };
    });
    const keys = members.map((member) => member.key);
    group.rows.filter((row) => !this.ticked(row)).forEach((row) => panel.leftOut.add(row.seen.key));
    panel.post(
      { type: "Give", edits },
      [this.name, ...keys],
      `${grade === null ? "Marked" : `Gave ${grade} to`} ${plural(keys.length, "answer")}.`,
    );
    this.edited = false;
    panel.guard();
    if (keys.includes(group.around)) panel.at = null;
    panel.ask(group.around ? "return" : "");
  }
}
