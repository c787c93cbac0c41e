// @ts-check
// The page's language. The server has put its catalogue into the page; text that is not in it stays English.

/** @type {{ code: string, preferred: string, names: Record<string, string>, texts: Record<string, string | string[]>, forms: number[] }} */
const words = JSON.parse(document.querySelector("#words")?.textContent ?? "");
const YEAR = 365 * 24 * 3600;

export const { code, preferred, names } = words;
export const locale = code.replace("_", "-");

/** @typedef {Record<string, string | number | Node>} Values */

/** The text in pieces, with each `{name}` replaced by its value. @type {(text: string, values: Values) => (string | Node)[]} */
function filled(text, values) {
  return text.split(/\{(\w+(?::,)?)\}/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const value = values[piece.replace(":,", "")];
    return typeof value === "number" ? value.toLocaleString(locale, { useGrouping: piece.endsWith(":,") }) : value;
  });
}

/** For a text that has elements among its values. @type {(text: string, values: Values) => (string | Node)[]} */
export const pieces = (text, values) => filled(String(words.texts[text] || text), values);

/** @type {(text: string, values?: Values) => string} */
export const _ = (text, values = {}) => pieces(text, values).join("");

/** @type {(context: string, text: string) => string} */
export const pgettext = (context, text) => String(words.texts[`${context}|${text}`] || text);

/** @type {(one: string, many: string, count: number, values?: Values) => string} */
export function ngettext(one, many, count, values = {}) {
  const form = words.forms[count] ?? words.forms[100 + (count % 100)];
  return filled(words.texts[one]?.[form] || (count === 1 ? one : many), { count, ...values }).join("");
}

/** @param {Element} select */
export function listLanguages(select) {
  select.replaceChildren(...Object.entries(names).map(([value, name]) => new Option(name, value)));
}

/** The address has the choice too, for a page that is in another site's frame and gets no cookie. @param {string} chosen */
function switchTo(chosen) {
  // biome-ignore lint/suspicious/noDocumentCookie: older tablets have no cookieStore.
  document.cookie = `puzzlebus-language=${chosen}; path=/; max-age=${YEAR}; samesite=lax`;
  const address = new URL(location.href);
  address.searchParams.set("lang", chosen);
  location.replace(address);
}

for (const select of document.querySelectorAll("select.language")) {
  listLanguages(select);
  Object.assign(select, { value: code, onchange: () => switchTo(/** @type {HTMLSelectElement} */ (select).value) });
}
