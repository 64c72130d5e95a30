const any = (...patterns: string[]): string => `(?:${patterns.join('|')})`;
const whole = (pattern: string): string => `(?<![\\p{L}'’-])${pattern}(?![\\p{L}'’-])`;

const DO_NOT = "(?:don['’]?t|do not)";
const FILLER = any(
  'please|pls|also|and|but|so|just|oh|ok|okay|yes|no|actually|remember(?: to)?|make sure to',
  'important|note|rule|bitte|und|por favor|y|пожалуйста|и',
);
/** Opens a sentence, or a clause. "Don't know" and "never mind" only look like orders. */
const ORDER = any(
  `${DO_NOT}(?! (?:know|think|worry|care|mind|see|have|understand|remember|like|want|need|really|get|you|we|they|i|seem|work)\\b)`,
  'never(?! (?:mind|heard|seen|been|had|was|thought|saw|got|\\p{L}+[^e\\P{L}]ed|\\p{L}+[^s\\P{L}]s)\\b)',
  'always(?! (?:been|the|a|\\p{L}+[^e\\P{L}]ed|\\p{L}+[^s\\P{L}]s)\\b)',
  'avoid|only (?:ever|use|edit|touch|change|modify)|under no circumstances|whenever you|every time you',
  'niemals|nie|immer(?! noch| wieder)|(?:verwende|benutze|nutze|ändere|antworte|schreibe) (?:\\p{L}+ ){0,3}(?:nie|niemals|immer)',
  "(?:ne |n['’])\\p{L}+ jamais|(?:utilise|réponds|écris|utilisez|répondez|écrivez) toujours",
  'nunca|siempre|sempre|no (?:uses|toques|cambies|modifiques|borres)|não (?:use|altere|mexa|modifique)',
  'никогда не|всегда|не (?:трогай|используй|меняй|удаляй)(?:те)?',
);
/** Marks a rule wherever it stands. */
const STANDING = any(
  'from now on|from here on|going forward|for the rest of (?:this|the) (?:session|conversation|chat)',
  "(?:you|we) (?:must|should) (?:never|always)|you must not|you mustn['’]t|you(?: are|['’]re) not allowed to",
  `i ${DO_NOT} want you to|i (?:never|always) want|i want you to (?:never|always)`,
  'ab jetzt|ab sofort|von nun an|désormais|dorénavant|à partir de maintenant',
  'a partir de ahora|de ahora en adelante|a partir de agora|отныне|впредь',
);
/** In scripts that have no spaces between words, or join endings to them. */
const UNSPACED = any(
  '不要(?!紧)|禁止|务必|請勿|请勿|从现在(?:开始|起)|以后都|始终(?:使用|保持|用)',
  'ないで(?:ください|下さい)|今後は|(?:必ず|常に).{0,60}(?:ください|下さい|こと)',
  '지 ?마(?:세요|라|십시오)|앞으로는|항상.{0,60}세요',
);

const OPENING = `(?:^|[;:] | [-–—] |, (?=${DO_NOT}|but |and |please ))(?:${FILLER}[,:!]? ){0,3}`;
const CUE = new RegExp(any(`${OPENING}${whole(ORDER)} \\S`, whole(STANDING), UNSPACED), 'iu');

/** Whether a sentence tells the agent what to do, or not to do, beyond its next step. */
export const isInstruction = (sentence: string): boolean =>
  !/[?？]\W*$/.test(sentence) && CUE.test(sentence.replace(/\*\*|__/g, ''));
