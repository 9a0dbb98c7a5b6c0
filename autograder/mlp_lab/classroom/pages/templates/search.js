// How the report and the marking page find a student, whatever the accents and punctuation.

// The letters that Unicode does not split into a plain letter and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function wordsOf(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Return a function that gives the things whose text holds every word of a query. */
function searcher(things, textOf) {
  let texts;
  return (query) => {
    texts ??= things.map((thing) => wordsOf(textOf(thing)).join(""));
    const words = wordsOf(query);
    return things.filter((_, index) => words.every((word) => texts[index].includes(word)));
  };
}
