const CONTROLS = /(?![\n\t]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot command a terminal, or reorder what it shows. Line breaks and tabs stay. */
export const printable = (text: string): string => text.replace(CONTROLS, ' ');
