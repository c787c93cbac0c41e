export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capital(text) + (/[.?!…。]$/.test(text) ? "" : ".");

export const proof = ({ optimal, lower_bound }) =>
  optimal ? "proven shortest" : `not proven shortest: at least ${figure(lower_bound)} ${lower_bound === 1 ? "is" : "are"} needed`;

export const solutions = ({ count, complete }, noun = "solution") =>
  complete ? `${counted(count, noun)}.` : `The search did not finish. It found ${counted(count, noun)} so far.`;

/** Half of a surrogate pair cannot be put in an address. */
export const wellFormed = (text) => new TextDecoder().decode(new TextEncoder().encode(text));
