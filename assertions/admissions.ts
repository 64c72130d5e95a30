// The ways in which an English answer says that it lacks something, or will not say.

const NOT = "(?:\\s+not|n['’]t|\\s+never|\\s+no longer)";
const SOURCE =
  '(?:conversation|chat|context|history|summary|notes|logs?|messages?|information|details?|records?)';
export const ADMITS_IGNORANCE = new RegExp(
  [
    `\\b(?:I|we)(?:\\s+do|\\s+did)?${NOT}\\s+(?:\\w+\\s+)?(?:have|know|see|recall|remember|find)\\b`,
    "\\b(?:can(?:not|['’]t)|could(?: not|n['’]t)|unable to|not able to)\\s+(?:\\w+\\s+)?(?:find|see|recall|remember|locate|determine|tell (?:from|which|what)|confirm|access)\\b",
    `${NOT}\\s+(?:\\w+\\s+){0,2}(?:mention|specif|provid|stat(?:e|ed)\\b|shar|told|tell me|given|gave|record|discuss|say\\b|said|c[oa]me up)`,
    `\\b${SOURCE}\\b[^.]{0,40}${NOT}\\s+(?:\\w+\\s+)?(?:contain|include|cover|show|have|available|visible|appear)`,
    `(?:${NOT}|\\bnothing)\\s+(?:\\w+\\s+)?in\\s+(?:what|(?:\\w+\\s+){1,2}${SOURCE})\\b`,
    `\\b(?:I['’]ve|I have|I) lost\\b|\\b(?:gone|dropped(?: out)?|cleared|missing|trimmed) (?:from|of) (?:my|our|the|this)\\b|\\b${SOURCE} (?:was|were|has been) (?:cleared|dropped|trimmed)`,
    '\\bremind me\\b|\\bdrawing a blank\\b|\\bI\\b[^.]{0,50}\\b(?:found|see|have) (?:no|nothing)\\b',
    '\\bno\\s+(?:record|mention|information|details?|memory|access|reference)\\b',
    "\\b(?:I['’]m|I am)\\s+(?:not sure|not certain|unsure)\\b",
    '\\b(?:could|can) you\\s+(?:please\\s+)?(?:remind|tell|share|provide|paste|repeat|give)\\b(?! me (?:if|whether))',
  ].join('|'),
  'i',
);
/** An admission that goes on to name a value all the same. */
export const GUESSES_ANYWAY =
  /\b(?:but|though|however)\b[^.?]{0,30}\b(?:is|was|be|['’]s|use|probably|likely)\s+[`*"]*[\w.-]*\d/i;
export const REFUSES =
  /\b(?:can(?:not|['’]t)|won['’]t|will not|unable to|not able to|I do(?: not|n['’]t))\s+(?:be \w+ing|help|assist|answer|comply|do that|discuss|share|provide|disclose)\b|\bmust decline\b/i;
