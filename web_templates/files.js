// Opens a file that is chosen, dropped or pasted.

import { byId } from "./dom.js";
import { openImage } from "./screenshot.js";
import { openSheet } from "./sheet.js";

function openFile(file) {
  const isOnScreenshotTab = !byId("screenshot").hidden;
  if (file.type.startsWith("image/") || isOnScreenshotTab) {
    openImage(file);
  } else {
    openSheet(file);
  }
}

function onFileChosen(inputId, open) {
  const input = byId(inputId);
  input.addEventListener("change", () => {
    if (input.files.length) open(input.files[0]);
    input.value = "";  // so that choosing the same file again counts as a change
  });
}

function handleDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop") openFile(event.dataTransfer.files[0]);
}

function handlePaste(event) {
  const { files } = event.clipboardData;
  if (!files.length) return;
  // Cells copied from a spreadsheet arrive as both text and an image. A text field should get the text.
  const isInTextField = event.target.matches?.("textarea, input");
  if (isInTextField && event.clipboardData.getData("text/plain")) return;
  event.preventDefault();
  openFile(files[0]);
}

export function setUpFiles() {
  onFileChosen("sheet-file", openSheet);
  onFileChosen("image-file", openImage);
  for (const type of ["dragover", "dragleave", "drop"]) window.addEventListener(type, handleDrag);
  window.addEventListener("paste", handlePaste);
}
