export const formatCount = (number) => number.toLocaleString();
export const codePointCount = (text) => Array.from(text).length;
export const hasVisibleText = (text) => /[^\s\p{Default_Ignorable_Code_Point}]/u.test(text);

export function truncate(text, length) {
  if (text.length <= length) return text;
  // The cut may split a surrogate pair, whose first half is then dropped.
  const start = text.slice(0, length).toWellFormed().replace(/\uFFFD$/, "");
  return `${start}…`;
}
