// The tear tool as a table sets it up: under its settings, with the meter running and a word when a tear can't be made.
import { _ } from "../common/language.js";
import { TearTool } from "../draw/tearing.js";

const EMPTY = 0.5;

/** `used()` is the millimetres torn so far. `onTear` gets each stroke and its length; `onDraw` as for TearTool. */
export function pen(desk, { from_edge: fromEdge, meter }, { used, onTear, onDraw = () => {} }) {
  const allowance = () => (meter === null ? Infinity : meter - used());
  let drawn = 0;
  const tool = new TearTool(desk.board, {
    fromEdge: () => fromEdge,
    allowance,
    onMisstart: () => desk.say(_("Start at an edge or an earlier tear."), "bad"),
    onTear: (tear) => (allowance() < EMPTY ? desk.say(_("The meter is empty for this round."), "bad") : onTear(tear, drawn)),
    onDraw(getTear, length) {
      drawn = length;
      // A finger can lift after the round has ended.
      if (getTear || desk.board.tool === tool) desk.showMeter(used() + length, meter);
      onDraw(getTear);
    },
  });
  return tool;
}

/** What to say of a tear that has stopped just short of an edge; "" if the last one didn't. */
export const attachedHint = ({ attached }) => (attached ? _("Still attached by {gap} mm. Tear on to the edge.", { gap: Math.max(1, Math.round(attached)) }) : "");

export const tearingHint = ({ from_edge: fromEdge }) =>
  fromEdge ? _("Drag from an edge, round a quest, and out.") : _("Drag a loop around a quest’s icons.");
