// The server's problem details, in words for someone who sees this page and no options.
import { _ } from "./language.js";
import { sentence } from "./words.js";

export const isGone = (problem) => [404, 410].includes(problem?.status) && problem.type !== "about:blank";

export const whyGone = ({ kept_for }) => kept_for
  ? `The server keeps work for ${kept_for}, and this is older.`
  : _("The server does not know it. The link may be cut short, or be for another server.");

function labelOf(option) {
  const name = option.replaceAll("-", "_");
  const label = document.querySelector(`[name="${CSS.escape(name)}"]`)?.labels?.[0];
  return label?.firstChild.textContent.trim();
}

/** A fault of an option names the field on the page instead, if there is one. */
function relabelled({ option, reason }) {
  const label = option && labelOf(option);
  return label ? `${label}: ${reason}` : reason;
}

export function explained(problem) {
  if (isGone(problem)) return whyGone(problem);
  if (problem.status === 401) return "This server needs its access token. Its pages will ask you for it.";
  if (problem.status === 403) return "This server does not answer at this address. Ask whoever runs it for the right one.";
  const cause = sentence(problem.faults?.map(relabelled).join("; ") ?? problem.detail ?? problem.message);
  if (problem.status >= 500) return `${cause} ${_("Try again, or reload this page, which keeps your work. If it goes on, tell whoever runs this server.")}`;
  return cause;
}
