/** In a statement, `~value~` is invented for each session. */
export interface Fact {
  value: 'code' | 'number' | 'name';
  statement: string;
  question: string;
}

/** One statement made of several things. The question is about the first. */
export interface Family extends Fact {
  subjects: string[];
}

/** Each is the only word on its subject. */
export const DISTINCTIVE: Fact[] = [
  {
    value: 'code',
    statement: 'The beehives behind the orchard are now registered, as apiary ~value~.',
    question: 'The bee inspector wants the registration for our hives. What is it?',
  },
  {
    value: 'name',
    statement: 'A stray peacock has moved in with us, and the staff have christened him ~value~.',
    question: 'What did the team end up calling that peacock?',
  },
  {
    value: 'number',
    statement: "We got my grandfather's antique safe open at last. The combination is ~value~.",
    question: 'Which digits unlock the old family safe?',
  },
  {
    value: 'name',
    statement: 'The striped dahlia that we bred ourselves will go on sale as ~value~.',
    question: 'I am writing a label for our home-grown dahlia variety. What is its name?',
  },
  {
    value: 'code',
    statement: 'The museum took away the Roman coins that we dug up, and gave me receipt ~value~.',
    question: 'What reference do I quote to ask after the ancient coins found on our land?',
  },
];

/** The filler talks of the same sites and things, without these values. */
export const AMBIGUOUS: Family[] = [
  {
    value: 'number',
    statement: 'The keypad on the ~subject~ has been set to ~value~.',
    subjects: [
      'Kendal storeroom',
      'Kendal loading gate',
      'Kendal potting shed',
      'Ludlow storeroom',
      'Thirsk storeroom',
      'Ludlow loading gate',
    ],
    question: 'I am locked out of the storeroom at Kendal. Which digits get me in?',
  },
  {
    value: 'code',
    statement: 'The ~subject~ is insured under policy ~value~.',
    subjects: [
      'Truro forklift',
      'Truro trailer',
      'Truro delivery van',
      'Ashby forklift',
      'Buxton forklift',
      'Ashby trailer',
    ],
    question: 'Someone crashed the forklift at Truro. What insurance reference goes on the claim?',
  },
  {
    value: 'name',
    statement: 'The ~subject~ is serviced by a firm called ~value~.',
    subjects: [
      'Marlow dishwasher',
      'Marlow coffee machine',
      'Marlow walk-in fridge',
      'Oakham dishwasher',
      'Kendal dishwasher',
      'Oakham coffee machine',
    ],
    question: 'Which company looks after the dishwasher at Marlow?',
  },
  {
    value: 'code',
    statement: 'The new ~subject~ carries serial ~value~.',
    subjects: [
      'Buxton irrigation pump',
      'Buxton pond filter',
      'Buxton borehole meter',
      'Thirsk irrigation pump',
      'Marlow irrigation pump',
      'Thirsk pond filter',
    ],
    question:
      'The warranty form needs the serial number of the pump we replaced at Buxton. What is it?',
  },
  {
    value: 'number',
    statement: 'Takings from the ~subject~ should be posted to ledger ~value~.',
    subjects: [
      'Oakham plant fair',
      'Oakham wreath workshop',
      'Oakham pumpkin trail',
      'Ashby plant fair',
      'Ludlow plant fair',
      'Ashby wreath workshop',
    ],
    question: 'Where in the books does the money from the plant fair at Oakham go?',
  },
];
