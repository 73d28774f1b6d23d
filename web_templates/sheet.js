"use strict";

// The open file. Each row is {cells, text, own, target, answer, corrected}; a cell is its text after a character for its kind.
let sheet = null;

const cellText = (cell) => cell.slice(1);
const count = (number) => number.toLocaleString();
const hasUnsavedLabels = () => Boolean(sheet?.hasUnsavedLabels);

function mayDropLabels() {
  return !hasUnsavedLabels() || confirm(say("Your labels have not been downloaded. Discard them?", "你的标签尚未下载，要放弃吗？"));
}

// The server gives a target's place in bytes.
function targetIn(text, begin, end) {
  if (begin === end) return null;
  const bytes = new TextEncoder().encode(text);
  const decode = (from, to) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(from, to));
  return { begin, end, name: decode(begin, end), offset: lengthOf(decode(0, begin)) };
}

const numberedColumns = (found) => found.columns.map((name, index) => [index + 1, name]);

// A menu for each column that the review is read from, and one more to add another.
function textMenus(found, options, change) {
  const chosen = found.texts?.map((index) => String(index + 1)) ?? options.text_column?.split(",") ?? [];
  const canAdd = chosen.length < found.columns.length;
  return [...chosen, ...(canAdd ? [""] : [])].map((column, place) => {
    const choices = numberedColumns(found).filter(([number]) => String(number) === column || !chosen.includes(String(number)));
    const choose = (value) => change({ text_column: chosen.toSpliced(place, 1, value).filter(Boolean).join(",") || undefined });
    const select = selectOf([["", "—"], ...choices], column, choose, { id: place ? `text-column-${place + 1}` : "text-column" });
    return labelled(place ? say("joined with", "连同") : say("Reviews", "评论列"), select);
  });
}

function columnMenu(key, name, blank, found, options, change) {
  const isAnswer = (column) => key === "label" && /^(predicted_label|confidence|score_)/.test(column);
  const choices = numberedColumns(found).filter(([, column]) => !isAnswer(column));
  const chosen = typeof found[key] === "number" ? found[key] + 1 : options[`${key}_column`] ?? blank[0];
  return labelled(name, selectOf([blank, ...choices], chosen, (value) => change({ [`${key}_column`]: value }), { id: `${key}-column` }));
}

// Only where there are labels that the model lacks, which may be ratings.
function scaleMenu(found, options, change) {
  const hasForeignLabels = found.rows.some(([, own]) => own && !model.labels.includes(own));
  if (!hasForeignLabels && !options.label_map) return "";
  const choices = [
    ["", say("written", "原样")],
    ["stars", say("ratings", "评分")],
    ...[5, 10, 100].map((top) => [`stars/${top}`, say(`ratings out of ${top}`, `${top} 分制评分`)]),
  ];
  const select = selectOf(choices, options.label_map ?? "", (value) => change({ label_map: value }), { id: "label-scale" });
  return labelled(say("read as", "读作"), select);
}

function verbatimBox(options, change) {
  const box = html("input", { type: "checkbox", id: "sheet-verbatim" });
  box.checked = Boolean(options.verbatim);
  box.addEventListener("change", () => {
    if (mayDropLabels()) change({ verbatim: box.checked || undefined });
    else box.checked = !box.checked;
  });
  return html("label", { class: "plain" }, box, " ", say("Every row as it stands", "每行照原样读取"));
}

function showColumns(file, options, found) {
  const change = (changes) => {
    const entries = Object.entries({ ...options, ...changes });
    readSheet(file, Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
  };
  const labelMenus = () => [
    columnMenu("label", say("Its own labels", "已有标签列"), ["none", say("none", "无")], found, options, change),
    scaleMenu(found, options, change),
  ];
  byId("sheet-columns").replaceChildren(
    ...textMenus(found, options, change),
    model.needs_targets ? columnMenu("target", say("Targets", "对象列"), ["", "—"], found, options, change) : "",
    ...(model.finds_targets ? [] : labelMenus()),
    verbatimBox(options, change));
  byId("sheet-preview").replaceChildren(table(found.columns, found.rows.slice(0, 5).map(([cells]) => cells.map(cellText))));
  const notes = (found.notes ?? []).filter((note) => !note.startsWith("texts from"));
  byId("sheet-notes").replaceChildren(...notes.map((note) => html("li", {}, note)));
}

function doubtInWords({ doubt, doubt_about: subject }) {
  const request = subject === "ratings"
    ? say("Choose how to read the labels below.", "请在下方选择标签的读法。")
    : say("Choose the columns below.", "请在下方选择列。");
  return `${request} (${doubt})`;
}

// Corrections outlive a change of columns, since the rows are the same.
const readSheet = latestOnly("sheet-error", async (isLatest, file, options) => {
  const hasSameRows = sheet?.file === file && ["sheet", "verbatim"].every((key) => sheet.options[key] === options[key]);
  const earlier = hasSameRows ? sheet : null;
  sheet = { file, options, rows: earlier?.rows ?? [], hasUnsavedLabels: earlier?.hasUnsavedLabels };
  byId("sheet-name").textContent = file.name;
  byId("sheet-choices").hidden = false;
  byId("sheet-results").hidden = true;
  for (const id of ["sheet-columns", "sheet-preview", "sheet-notes"]) byId(id).replaceChildren();
  byId("sheet-more").open = true;
  byId("sheet-progress").removeAttribute("value");
  byId("sheet-status").textContent = say("Reading…", "正在读取…");
  const found = await upload("table", file, options).finally(() => isLatest() && showProgress(0, 0));
  if (!isLatest()) return;
  showColumns(file, options, found);
  if (found.doubt) throw new Error(doubtInWords(found));
  Object.assign(sheet, { columns: found.columns, textColumn: found.text, labelColumn: found.label, targetColumn: found.target, renamed: new Map() });
  sheet.rows = found.rows.map(([cells, own, begin, end, review], index) => {
    const text = review ?? cellText(cells[found.text]);
    return { index, cells, text, own, target: targetIn(text, begin, end), corrected: earlier?.rows[index]?.corrected ?? "" };
  });
  await scoreSheet(isLatest);
  if (!isLatest()) return;
  byId("sheet-results").hidden = false;
  resetChart();
  resetTable();
  showDownloads();
});

function showProgress(done, total) {
  byId("sheet-progress").value = total && done / total;
  byId("sheet-status").textContent = total ? say(`${count(done)} of ${count(total)} rows`, `${count(done)} / ${count(total)} 行`) : "";
}

// In chunks that take about a third of a second, and from the top again if a new model arrives meanwhile.
async function scoreSheet(isLatest) {
  const { rows } = sheet;
  let version;
  for (let done = 0, letters = 2000; done < rows.length;) {
    const chunk = [];
    for (let size = 0; size < letters && chunk.length < 5000 && done + chunk.length < rows.length;) {
      chunk.push(rows[done + chunk.length]);
      size += chunk.at(-1).text.length + 4;
    }
    const start = performance.now();
    const scored = await ask("score", chunk.map(({ text, target }) => [text, target?.begin ?? 0, target?.end ?? 0]));
    if (!isLatest()) return;
    letters = Math.min(300_000, letters * Math.min(4, 330 / (performance.now() - start)));
    chunk.forEach((row, index) => { row.answer = scored.answers[index]; });
    done = done && scored.version !== version ? 0 : done + chunk.length;
    Object.assign(sheet, { answerColumns: scored.columns, labels: scored.labels });
    version = scored.version;
    showProgress(done, rows.length);
  }
  const note = (rowsWith, english, translation) =>
    rowsWith.length && byId("sheet-notes").append(html("li", {}, `${count(rowsWith.length)} ${say(english, translation)}`));
  note(rows.filter((row) => row.answer.empty && !row.answer.unreadable), "rows have nothing to answer.", "行没有可分析的内容。");
  note(rows.filter((row) => row.answer.cut), "texts are longer than the model reads.", "条文本超过了模型读取的长度。");
}

// The file is read once, so that saving it again elsewhere changes nothing here.
async function openSheet(file) {
  if (!mayDropLabels()) return;
  showTab("sheet");
  byId("sheet-sheet").value = byId("sheet-encoding").value = "";
  const copy = file.size < 2 ** 27 ? await file.arrayBuffer().then((bytes) => new File([bytes], file.name), () => file) : file;
  await readSheet(copy, {});
}

byId("sheet-sheet").addEventListener("change", ({ target }) => mayDropLabels() && readSheet(sheet.file, { sheet: target.value }));
byId("sheet-encoding").addEventListener("change", ({ target }) => readSheet(sheet.file, { ...sheet.options, encoding: target.value }));
addEventListener("beforeunload", (event) => hasUnsavedLabels() && event.preventDefault());
