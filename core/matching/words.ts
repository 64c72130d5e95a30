const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be been before being but by can could did do
  does doing for from had has have he her here him his how i if in into is it its just me my no not
  of on one or our out over please she should so some than that the their them then there these they
  this those to up us was we were what when where which while who whom why will with would you your
  s t d m ll re ve`.split(/\s+/),
);

// Scripts written without spaces are indexed a character at a time.
const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|[\p{L}\p{N}]+/gu;

function stem(word: string): string {
  if (word.length <= 3 || !'sedg'.includes(word.charAt(word.length - 1))) return word;
  return word.replace(/ies$/, 'y').replace(/(?<=.{3})(?:ing|ed|es|e|(?<!s)s)$/, '');
}

/** The words that carry a text's meaning, in lower case and without their endings. */
export function contentWords(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word)).map(stem);
}
