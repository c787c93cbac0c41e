// @ts-check
// Piece files that a visitor can try.

/** @type {Record<string, string>} */
export const EXAMPLES = {
  colours: `# Each line is a piece's colours, clockwise. 0 is the grey rim.
0 0 1 2
0 0 2 1
0 0 2 2
0 0 1 1
0 2 3 1
0 2 4 2
0 1 5 1
0 1 6 2
3 5 4 6
`,
  halves: `# Each line is a card's sides, clockwise. A must meet a, and so on.
d A A D
B D B d
b a d C
b c D B
b D c A
d B d C
a c D C
b c a d
d d B D
`,
};
