import { byId, say } from "./dom.js";
import { postJson } from "./server.js";
import { formatCount } from "./text.js";

// Batches are sized to take about this long, so that progress moves and other requests get their turn.
const kBatchMilliseconds = 330;
const kFirstBatchCharacters = 2000;
const kMaxBatchCharacters = 300_000;
const kMaxBatchRows = 5000;
const kMaxBatchGrowth = 4;

export function clearProgress() {
  byId("sheet-progress").value = 0;
  byId("sheet-status").textContent = "";
}

function showProgress(done, total) {
  byId("sheet-progress").value = done / total;
  byId("sheet-status").textContent = say(
    `${formatCount(done)} of ${formatCount(total)} rows`,
    `${formatCount(done)} / ${formatCount(total)} 行`);
}

function nextBatch(rows, first, maxCharacters) {
  const batch = [];
  let characters = 0;
  for (const row of rows.slice(first, first + kMaxBatchRows)) {
    if (characters >= maxCharacters) break;
    batch.push(row);
    characters += row.text.length + 4;  // an empty row costs something too
  }
  return batch;
}

// Gives each row its answer. Stops early when `isLatest` turns false.
export async function scoreSheet(sheet, isLatest) {
  const { rows } = sheet;
  let done = 0;
  let batchCharacters = kFirstBatchCharacters;
  let modelVersion;
  while (done < rows.length) {
    const batch = nextBatch(rows, done, batchCharacters);
    const queries = batch.map(({ text, target }) => [text, target?.begin ?? 0, target?.end ?? 0]);
    const start = performance.now();
    const scored = await postJson("score", queries);
    if (!isLatest()) return;
    const growth = Math.min(kMaxBatchGrowth, kBatchMilliseconds / (performance.now() - start));
    batchCharacters = Math.min(kMaxBatchCharacters, batchCharacters * growth);

    for (const [index, row] of batch.entries()) row.answer = scored.answers[index];
    sheet.answerColumns = scored.columns;
    sheet.labels = scored.labels;
    if (done > 0 && scored.version !== modelVersion) {
      done = 0;  // the model was replaced, and every row must be scored by the same one
    } else {
      done += batch.length;
    }
    modelVersion = scored.version;
    showProgress(done, rows.length);
  }
}
