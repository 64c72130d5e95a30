import { type Fields, isFields } from '../../../values.ts';
import { kindOf } from '../../call-facts.ts';

/** All that is read of an event or of a turn's settings. The rest repeats items, or is for the screen. */
const READ_KEYS = ['type', 'turn_id', 'model', 'num_turns'];

/** Lets go of what events repeat, and of images. Any other format's record is left as it is. */
export function slim(record: unknown): unknown {
  if (!isFields(record) || !isFields(record.payload)) return record;
  const { payload } = record;
  const type = kindOf(record.type);
  if (type === 'response_item') dropImages(payload);
  else if (type === 'compacted')
    [payload.replacement_history].flat().filter(isFields).forEach(dropImages);
  else if (type === 'event_msg' && kindOf(payload.type) === 'token_count')
    payload.rate_limits = null;
  else if (type === 'event_msg' || type === 'turn_context') {
    const kept = READ_KEYS.filter((key) => key in payload).map((key) => [key, payload[key]]);
    record.payload = Object.fromEntries(kept);
  }
  return record;
}

function dropImages(item: Fields): void {
  if (item.type === 'image_generation_call' && item.result) item.result = '';
  for (const part of [item.content, item.output].filter(Array.isArray).flat()) {
    if (isFields(part) && part.type === 'input_image') part.image_url = '';
  }
}
