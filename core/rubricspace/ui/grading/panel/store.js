// What a grader has typed or sent and the server has not yet saved. It lasts as long as the browser's tab.

class Store {
  drafts = {}; // by answer or group: only the fields that were changed
  outbox = []; // { command, drafts, student, label }, oldest first
  refusals = []; // { student, label, why }
  trail = [];
  skipped = [];

  constructor(assignment) {
    this.name = `rubricspace.${assignment}`;
    Object.assign(this, JSON.parse(sessionStorage.getItem(this.name) ?? "{}"));
  }

  keep() {
    const { drafts, outbox, refusals, trail, skipped } = this;
    try {
      sessionStorage.setItem(
        this.name,
        JSON.stringify({ drafts, outbox, refusals, trail: trail.slice(-50), skipped }),
      );
    } catch {
      // Too large to keep: it is still held, and sent, for as long as the page stays open.
    }
  }

  change(name, upload, fields) {
    this.drafts[name] = { ...this.drafts[name], ...fields, upload };
    this.keep();
  }

  // Drafts go once their command is saved, and with the upload that they were written about.
  settle({ outcomes, uploads }) {
    for (const { command, drafts, student, label } of this.outbox.filter(
      (sent) => sent.command.id in outcomes,
    )) {
      const why = outcomes[command.id];
      this.refusals = this.refusals.filter((refusal) => refusal.student !== student);
      if (why) this.refusals.push({ student, label, why });
      else drafts.forEach((name) => delete this.drafts[name]);
    }
    this.outbox = this.outbox.filter((sent) => !(sent.command.id in outcomes));
    for (const [name, draft] of Object.entries(this.drafts))
      if (!uploads.includes(draft.upload)) delete this.drafts[name];
    this.keep();
  }

  waitsFor(student) {
    return this.outbox.some((sent) => sent.student === student);
  }
}
