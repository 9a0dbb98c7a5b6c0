// The marking page. Its data comes from marking.py. Students' text only ever goes into text nodes.
//
// An item is what one key marks: one question, for one upload or for all that fail in the same way.
// A question is a function or a written question. A group counts as one student.
// A mark is {score, comment}, and is kept for each student and question.

const $ = (id) => document.getElementById(id);
const dataIn = (script) => JSON.parse(script.textContent);
const words = dataIn($("words"));
const course = dataIn($("course"));
const students = [...document.querySelectorAll("script.student")].map(dataIn);
for (const student of students) for (const { id } of course.questions) student.parts[id] ??= {};
const findStudents = searcher(students, (student) => student.search.join(" "));
const numbers = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 2, useGrouping: false });
const COMMENT_KEYS = "abcdefghijkl";

let settings; // the marker's name and share
let lookedUp; // the student whose questions are listed, in place of what is left to mark
let items = [];
let position = 0; // in `items`, or just past its end once all are marked
let example = 0; // which of the item's uploads is shown
let showsNames = false;

function say(key, values = {}) {
  const shown = (value) => (typeof value === "number" ? numbers.format(value) : value);
  return words[key].replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

// What the browser keeps. Each mark is an entry of its own, so two tabs never undo each other.

const PREFIX = `mlp-lab/${course.lab}/`;
const kept = new Map();

function keep(key, value) {
  kept.set(key, value);
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    $("unkept").hidden = false;
    onbeforeunload = (event) => event.preventDefault();
  }
}

function recall(key, json) {
  if (key?.startsWith(PREFIX)) kept.set(key.slice(PREFIX.length), JSON.parse(json));
}

const myFile = () => `overrides-${settings.slug}.csv`;
// An address names the upload too, so a student who hands in again is marked again.
const keyOf = (student, question) => `marks/${settings.slug}/${student.address}/${question.id}`;
const recorded = (student, question) => student.parts[question.id].recorded ?? [];
const othersMarks = (student, question) => recorded(student, question).filter((mark) => mark.file !== myFile());
const filedMark = (student, question) => recorded(student, question).find((mark) => mark.file === myFile());

/** Return what this browser holds: a mark (null if taken back), and every score that it has known there. */
function localEntry(student, question) {
  const [entry, filed] = [kept.get(keyOf(student, question)), filedMark(student, question)];
  // A score that it never knew was given since, at another computer or in the file itself.
  return filed && !entry?.known.some((score) => Math.abs(score - filed.score) < 0.005) ? undefined : entry;
}

function myMark(student, question) {
  const entry = localEntry(student, question);
  return entry ? entry.mark : filedMark(student, question);
}

const markOf = (student, question) => myMark(student, question) ?? othersMarks(student, question)[0];

function isDisputed(student, question) {
  const marks = [myMark(student, question), ...othersMarks(student, question)].filter(Boolean);
  return marks.length > 1 && new Set(marks.map((mark) => numbers.format(mark.score))).size > 1;
}

function isLeft(student, question) {
  if (student.parts[question.id].overruled) return false; // a line sets its whole question
  return !markOf(student, question) || isDisputed(student, question);
}

const isDone = (item) => !item.students.some((student) => isLeft(student, item.question));

/** Return those whom a mark would go to. Whoever has one keeps it while others still wait. */
function receivers(item) {
  const waiting = item.students.filter((student) => isLeft(student, item.question));
  return waiting.length ? waiting : item.students;
}

// The list of items.

/** Return my share of a question, and my own disputes. Each question starts its deal with another marker. */
function itemsToMark(question, dealer) {
  const batches = new Map();
  for (const student of students) {
    const { batch, turn } = student.parts[question.id];
    const isDealtToMe = (turn + dealer) % settings.shares === settings.share - 1;
    const isMyDispute = recorded(student, question).length > 1 && filedMark(student, question);
    if (!batch || !(isDealtToMe || isMyDispute)) continue;
    if (!batches.has(batch)) batches.set(batch, { question, batch, students: [] });
    batches.get(batch).students.push(student);
  }
  return [...batches.values()].sort((a, b) => b.students.length - a.students.length || (a.batch < b.batch ? -1 : 1));
}

/** Return those who have exactly this name or id or, if nobody has, all who have its words. */
function lookUp(query) {
  const sorted = (text) => wordsOf(text).sort().join(" ");
  const found = findStudents(query);
  const exact = found.filter((student) => student.search.some((name) => sorted(name) === sorted(query)));
  return exact.length ? exact : found;
}

function linkTo(student, question) {
  return `#${new URLSearchParams({ student: student.submissions[0], question: question?.id ?? "" })}`;
}

/** List the questions of the student whom the address names, or else what is left to mark. */
function openAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  lookedUp = students.find((student) => student.submissions.includes(asked.get("student")));
  if (lookedUp) {
    items = course.questions.map((question) => ({ question, students: [lookedUp] }));
    const named = items.findIndex(({ question }) => question.id === asked.get("question"));
    const wrong = items.findIndex(({ question }) => !question.written && !lookedUp.parts[question.id].right);
    go(named >= 0 ? named : Math.max(wrong, 0));
  } else {
    items = course.questions.flatMap(itemsToMark);
    go(nextLeft(items.findIndex((item) => item.question.id === (asked.get("question") ?? kept.get("question")))));
  }
  $("search").value = "";
  $("found").replaceChildren();
}

function nextLeft(start) {
  const later = items.findIndex((item, index) => index >= start && !isDone(item));
  const index = later >= 0 ? later : items.findIndex((item) => !isDone(item));
  return index >= 0 ? index : items.length;
}

function go(index) {
  const last = lookedUp || !items.every(isDone) ? items.length - 1 : items.length;
  position = Math.max(0, Math.min(index, last));
  example = 0;
  if (items[position] && !lookedUp) keep("question", items[position].question.id);
  show();
}

// Marking.

function setMarks(whose, mark) {
  const { question } = items[position];
  for (const student of whose) {
    const scores = [mark, filedMark(student, question)].filter(Boolean).map((each) => each.score);
    const known = [...new Set([...(localEntry(student, question)?.known ?? []), ...scores])];
    keep(keyOf(student, question), { mark, known });
  }
  keep(`unsaved/${settings.slug}`, true);
}

function give(score, comment = $("comment").value.trim()) {
  const item = items[position];
  if (!settings.slug) return askWho();
  $("news").textContent = score === null ? "" : say("marked", { score, points: item.question.points, question: item.question.id });
  keep(draftKey(), null);
  const mark = score === null ? null : { score, comment, time: Date.now() };
  setMarks(mark ? receivers(item) : item.students, mark);
  go(lookedUp || !mark ? position : nextLeft(position + 1));
}

/** Return the points typed in a field, or else null, after saying what is wrong with them. */
function pointsIn(field) {
  const { points } = items[position].question;
  const text = field.value.trim().replace(",", ".");
  const isValid = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= points + 0.005;
  field.setCustomValidity(isValid ? "" : say("range", { points }));
  return field.reportValidity() ? Math.min(Number(text), points) : null;
}

/** Return each comment given on a question, with its score and those to whom I gave it. */
function commentsOn(question) {
  const found = new Map();
  for (const student of students) {
    const mine = myMark(student, question);
    for (const mark of [mine, ...othersMarks(student, question)].filter((each) => each?.comment)) {
      const key = `${mark.score} ${mark.comment}`;
      if (!found.has(key)) found.set(key, { ...mark, time: Infinity, students: [] });
      const entry = found.get(key);
      entry.time = Math.min(entry.time, mark.time ?? 0);
      if (mark === mine) entry.students.push(student);
    }
  }
  return [...found.values()].sort((a, b) => a.time - b.time); // so that each keeps its key
}

function editComment(entry) {
  const form = $("editor").querySelector("form");
  form.score.value = numbers.format(entry.score);
  form.score.setCustomValidity("");
  form.comment.value = entry.comment;
  form.onsubmit = (event) => {
    const score = form.score.value === numbers.format(entry.score) ? entry.score : pointsIn(form.score);
    if (score === null) return event.preventDefault();
    const mark = { score, comment: form.comment.value.trim(), time: entry.time };
    setMarks(entry.students, mark);
    setTimeout(show); // once the dialog has closed
  };
  $("editor").showModal();
}

function askWho() {
  const form = $("start").querySelector("form");
  for (const name of ["marker", "share", "shares"]) form[name].value = settings[name];
  form.oninput = () => (form.share.max = form.shares.value);
  form.onsubmit = () => {
    const marker = form.marker.value.trim();
    settings = { marker, slug: wordsOf(marker).join("-"), share: +form.share.value, shares: +form.shares.value };
    keep("settings", settings);
    setTimeout(openAddress);
  };
  const inBrowser = [...kept.keys()].filter((key) => key.startsWith("marks/")).map((key) => key.split("/")[1]);
  const inFolder = Object.keys(course.files).flatMap((file) => file.match(/^overrides-(.+)\.csv$/)?.[1] ?? []);
  $("markers").replaceChildren(...[...new Set([...inBrowser, ...inFolder])].map((name) => new Option(name)));
  $("start").showModal();
}

// Saving. The file replaces my earlier one, so it repeats that one's lines, but for those I changed.

function myLines() {
  const replaced = new Set();
  const lines = [];
  const subjectOf = ([who, question]) => `${who.replace(/^'/, "")}\n${question}`;
  for (const question of course.questions) {
    for (const student of students) {
      const mark = localEntry(student, question)?.mark;
      if (mark === undefined) continue;
      // A spreadsheet would run a cell that starts like a formula.
      const subject = [student.address.replace(/^[=+\-@]/, "'$&"), question.id];
      replaced.add(subjectOf(subject));
      // The decimal point keeps a comment that starts with a digit from being read as decimals.
      if (mark) lines.push([...subject, mark.score.toFixed(6).replace(/0{1,5}$/, ""), mark.comment]);
    }
  }
  return [...(course.files[myFile()] ?? []).filter((line) => !replaced.has(subjectOf(line))), ...lines];
}

function save() {
  if (!settings.slug) return askWho();
  const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const rows = [["submission", "question", "score", "comment"], ...myLines()];
  const text = rows.map((cells) => `${cells.map(quoted).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: myFile() }).click();
  $("news").textContent = say("saved", { file: myFile() });
  keep(`unsaved/${settings.slug}`, false);
  showProgress();
}

// Showing an item.

const draftKey = () => `draft/${keyOf(items[position].students[0], items[position].question)}`;

/** Hide the student's name, ids, partners and files' names, until names are asked for. */
function masked(text, student) {
  if (showsNames || lookedUp) return text;
  return student.revealing.reduce((result, secret) => result.replaceAll(secret, `•••${secret.match(/\.\w+$/) ?? ""}`), text);
}

const TOKEN = /("""[^]*?"""|'''[^]*?'''|"[^"\n]*"|'[^'\n]*'|#.*)|\b(def|class|return|if|elif|else|for|while|in|not|and|or|is|import|from|as|raise|try|except|with|lambda|break|continue)\b/;

/** Return a piece of code with its faulty lines marked. If brief, a docstring shows only its first line. */
function listing({ file, cell, first, lines, faulty }, student, isBrief) {
  const newLine = (number) => {
    const line = element(faulty.includes(number) ? "mark" : "span");
    line.dataset.line = number;
    return line;
  };
  const rows = [newLine(first)];
  const source = masked(lines.map((index) => course.texts[index]).join("\n"), student);
  // Splitting gives plain code, then a string or comment, then a keyword, and so on.
  source.split(TOKEN).forEach((token, index) => {
    token?.split("\n").forEach((piece, count) => {
      if (count) rows.push(newLine(first + rows.length));
      if (count && isBrief && index % 3 === 1 && !faulty.includes(first + rows.length - 1)) rows.at(-1).hidden = true;
      if (piece) rows.at(-1).append(element("span", { className: ["", "text", "keyword"][index % 3] }, piece));
    });
  });
  const place = masked(file, student) + (cell ? `, ${say("cell", { cell })}` : "");
  return element("figure", {}, element("figcaption", { className: "quiet" }, place), element("pre", { className: "listing" }, rows));
}

const blankOf = (student) => (student.sources.length ? words.blank : words.unread);

function answerTo(id, student) {
  const prompt = id ? (course.prompts[id] ?? id) : words.elsewhere;
  const text = student.answers[id] && masked(student.answers[id], student);
  return [element("p", { className: "prompt" }, prompt), element("p", { className: text ? "answer" : "short" }, text || blankOf(student))];
}

function showWork(student, question) {
  const shown = (student.parts[question.id].code ?? []).map((excerpt) => listing(excerpt, student, true));
  if (question.written) {
    // A question with no place of its own, such as a report, is marked on all that was written.
    const ids = question.id in course.prompts ? [question.id] : Object.keys(student.answers).filter(Boolean);
    if (student.answers[""]) ids.push("");
    shown.push(...ids.flatMap((id) => answerTo(id, student)));
    if (!ids.length && !student.documents.length) shown.push(element("p", { className: "short" }, blankOf(student)));
  }
  const whole = student.sources.map((excerpt) => listing(excerpt, student));
  if (whole.length) shown.push(element("div", { id: "whole" }, element("h3", {}, words.whole), whole));
  $("work").replaceChildren(...shown);
  $("work").scrollTop = 0;
  $("work").querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

function showEvidence(student, question) {
  const part = student.parts[question.id];
  const section = (title, children) => (children.length ? [element("h3", {}, title), ...children] : []);
  const text = (tag, content) => element(tag, {}, masked(content, student));
  const tags = { code: "pre", values: "pre", mistake: "blockquote" };
  const changes = { "+": "added", "-": "removed" };
  const fix = part.fix?.split("\n").map((line) => element("div", { className: changes[line[0]] ?? "" }, masked(line, student)));
  const documents = question.written ? student.documents.map((name) => text("p", name)) : [];
  $("evidence").replaceChildren(
    ...(part.right ? [element("p", { className: "full" }, `✓ ${words.passed}`)] : []),
    ...section(words.fix, fix ? [element("pre", {}, fix)] : []),
    ...section(words.failure, (part.blocks ?? []).map(([kind, index]) => text(tags[kind] ?? "p", course.texts[index]))),
    ...section(words.documents, documents.length ? [...documents, element("p", { className: "quiet" }, words.opening)] : []),
    ...section(words.notes, showsNames || lookedUp ? student.notes.map((note) => text("p", note)) : []),
  );
  $("evidence").scrollTop = 0;
}

function keyButton(key, onclick, ...label) {
  const button = element("button", { onclick }, key && element("kbd", {}, key.toUpperCase()), " ", label);
  button.dataset.key = key ?? "";
  return button;
}

function showMarks(student, question) {
  const { points } = question;
  const part = student.parts[question.id];
  const [mine, mark] = [myMark(student, question), markOf(student, question)];
  const line = (key, each) => element("div", { className: "full" }, `✓ ${say(key, { ...each, points })} `, each.comment && element("i", {}, each.comment));
  $("given").replaceChildren(
    ...(isDisputed(student, question) ? [element("strong", { className: "short" }, words.disputed)] : []),
    ...(part.overruled ? [element("div", { className: "full" }, `✓ ${say("overruled", part.overruled)}`)] : []),
    ...(mine ? [line("mine", mine)] : []),
    ...othersMarks(student, question).map((each) => line("recorded", each)),
  );
  // Enter keeps a mark that was given, so that going through the items again undoes nothing.
  const offered = mark?.score ?? part.score;
  $("accept").hidden = offered === undefined || isDisputed(student, question);
  $("accept").onclick = () => give(offered);
  $("estimate").textContent = say(part.estimated && !mark ? "estimate" : "accept", { score: offered ?? 0, points });
  $("levels").replaceChildren(...question.levels.map(([name, score], key) => {
    const button = keyButton(`${key}`, () => give(score), element("b", {}, numbers.format(score)), element("small", {}, name));
    button.ariaPressed = mark?.score === score;
    return button;
  }));
  $("comments").replaceChildren(...commentsOn(question).map((entry, index) => {
    const button = keyButton(COMMENT_KEYS[index], () => give(entry.score, entry.comment), element("b", {}, numbers.format(entry.score)), ` ${entry.comment}`);
    button.className = "grow";
    const edit = element("button", { onclick: () => editComment(entry), title: words.edit, ariaLabel: words.edit }, "✎");
    return element("div", { className: "row" }, button, entry.students.length && edit);
  }));
  const draft = kept.get(draftKey());
  $("score").value = draft?.score ?? (offered === undefined ? "" : numbers.format(offered));
  $("score").setCustomValidity("");
  $("comment").value = draft?.comment ?? mine?.comment ?? "";
}

function showProgress() {
  $("questions").replaceChildren(...course.questions.flatMap((question) => {
    const own = items.filter((item) => item.question === question);
    if (!own.length) return [];
    const done = own.filter(isDone).length;
    const score = lookedUp && (markOf(lookedUp, question) ?? (question.written ? {} : lookedUp.parts[question.id])).score;
    const count = lookedUp ? `${score === undefined ? "–" : numbers.format(score)} / ${numbers.format(question.points)}` : `${done} / ${own.length}`;
    const onclick = () => go(items.indexOf(own.find((item) => !isDone(item)) ?? own[0]));
    return element("button", { onclick, ariaCurrent: question === items[position]?.question },
      element("span", { className: lookedUp && score < question.points ? "count short" : "count" }, count),
      question.id.split(".").at(-1),
      !lookedUp && element("progress", { max: own.length, value: done }));
  }));
  $("progress").textContent = lookedUp ? "" : say("progress", { done: items.filter(isDone).length, count: items.length });
  const isSaved = !kept.get(`unsaved/${settings.slug}`);
  $("unsaved").textContent = isSaved ? "" : " •";
  $("save").className = isSaved ? "" : "main";
}

function show() {
  const item = items[position];
  document.activeElement.blur(); // or Enter would press the last button again
  $("marker").textContent = say(settings.slug ? "marker" : "anonymous", settings);
  $("names").ariaPressed = showsNames;
  $("leave").hidden = !lookedUp;
  $("done").hidden = Boolean(item);
  for (const pane of document.querySelectorAll("main, aside")) pane.hidden = !item;
  $("handing").textContent = say("handing", { file: myFile() });
  $("handing").hidden = $("finish").hidden = !settings.slug;
  showProgress();
  if (!item) return;
  const { question } = item;
  const alike = receivers(item);
  const student = alike[example % alike.length];
  const own = items.filter((each) => each.question === question);
  $("question").textContent = question.id;
  $("position").textContent = lookedUp ? "" : say("position", { points: question.points, number: own.indexOf(item) + 1, count: own.length });
  const page = element("a", { href: `feedback/${encodeURIComponent(student.submissions[0])}/feedback.html` }, words.page);
  $("who").replaceChildren(...(showsNames || lookedUp ? [element("strong", {}, student.name), " · ", page] : []));
  $("batch").hidden = alike.length < 2;
  $("size").textContent = say("batch", { count: alike.length });
  $("alone").href = linkTo(student, question);
  showMarks(student, question); // first, since its height decides how far the code must scroll
  showEvidence(student, question);
  showWork(student, question);
}

// Keys and buttons.

const ACTIONS = {
  enter: () => ($("accept").hidden ? $("score").select() : $("accept").click()),
  m: () => $("comment").focus(),
  p: () => $("score").select(),
  u: () => give(null),
  o: () => $("other").click(),
};
const ALWAYS = {
  arrowleft: () => go(position - 1),
  arrowright: () => go(position + 1),
  n: () => $("names").click(),
  s: save,
  "/": () => $("search").focus(),
  escape: () => lookedUp && (location.hash = ""),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input")) return event.key === "Escape" && event.target.blur();
  // A French keyboard has its digits under Shift.
  const key = (event.key !== "/" && event.code.match(/^Digit(\d)$/)?.[1]) || event.key.toLowerCase();
  if (key === "enter" && event.target.matches("a, button")) return;
  const button = [...$("marks").querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  const action = ALWAYS[key] ?? (items[position] && (ACTIONS[key] ?? button?.onclick));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) action(); // a key held down must not mark unseen work
});

$("previous").onclick = ALWAYS.arrowleft;
$("next").onclick = ALWAYS.arrowright;
$("marker").onclick = askWho;
$("save").onclick = $("finish").onclick = () => {
  document.activeElement.blur();
  save();
};
$("cancel").onclick = () => $("editor").close();
$("names").onclick = () => {
  showsNames = !showsNames;
  show();
};
$("other").onclick = () => {
  example += 1;
  show();
};
$("custom").oninput = () => keep(draftKey(), { score: $("score").value, comment: $("comment").value });
$("custom").onsubmit = (event) => {
  event.preventDefault();
  const score = pointsIn($("score"));
  if (score !== null) give(score);
};
addEventListener("input", (event) => event.target.setCustomValidity(""));
$("search").oninput = () => {
  const query = $("search").value.trim();
  const links = (query ? lookUp(query) : []).slice(0, 12).map((student) =>
    element("a", { href: linkTo(student) }, student.name, " ", element("span", { className: "quiet" }, student.submissions.join(", "))));
  $("found").replaceChildren(...(query && !links.length ? [element("p", {}, words.nobody)] : links));
};
$("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const [first, second] = $("found").querySelectorAll("a");
  if (second) first.focus(); // the marker must choose, or the next key could mark someone else
  else first?.click();
});
$("found").onclick = () => setTimeout(openAddress); // the address may not change
addEventListener("hashchange", openAddress);
addEventListener("storage", (event) => {
  recall(event.key, event.newValue); // a mark given in another tab
  showProgress();
});

try {
  for (const [key, json] of Object.entries(localStorage)) recall(key, json);
} catch {
  $("unkept").hidden = false;
}
settings = kept.get("settings") ?? { marker: "", slug: "", share: 1, shares: 1 };
openAddress();
if (!settings.slug && !lookedUp && items[position]) askWho();
