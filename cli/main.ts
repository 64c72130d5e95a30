import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { checkCommand } from './check.ts';
import { checkGraderCommand } from './check-grader.ts';
import { exportCommand } from './export.ts';
import { gateCommand } from './gate.ts';
import { gradeCommand } from './grade.ts';
import { importCommand } from './import.ts';
import { initCommand } from './init.ts';
import { reportCommand } from './report.ts';
import { runCommand } from './run.ts';
import { tuneCommand } from './tune.ts';

const program = new Command('context-evals').description(
  'Measures what an agent forgets, and what it costs, under each way of managing its context.',
);
for (const command of [
  runCommand,
  importCommand,
  checkCommand,
  gradeCommand,
  checkGraderCommand,
  reportCommand,
  gateCommand,
  tuneCommand,
  exportCommand,
  initCommand,
])
  program.addCommand(command());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
